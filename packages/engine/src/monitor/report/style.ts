import { markup } from "./markup.js";

export const STYLE = markup`
:root { color-scheme: light dark; --page: #f5f6f8; --card: #fff; --ink: #1b2330; --soft: #5b6677;
  --line: #e1e5ec; --rate: #2f6fde; --limit: #1b2330; --latency: #0e8a74; --refusal: #d3303a;
  --error: #8a4fd0; --pause: #fbe3b0 }
@media (prefers-color-scheme: dark) { :root { --page: #12161d; --card: #1b212b; --ink: #e8ecf2;
  --soft: #9ca8b9; --line: #2f3847; --rate: #6ea3ff; --limit: #e8ecf2; --latency: #45c9b0;
  --refusal: #ff7078; --error: #bd92f5; --pause: #5a4618 } }
* { box-sizing: border-box }
body { max-width: 980px; margin: 0 auto; padding: 32px 20px; background: var(--page);
  color: var(--ink); font: 15px/1.5 system-ui, sans-serif; overflow-wrap: anywhere }
h1 { margin: 0; font-size: 28px; letter-spacing: -.02em }
h2 { margin: 32px 0 8px; font-size: 19px }
h3 { margin: 0; font-size: 17px }
p { margin: 4px 0; color: var(--soft) }
b { color: var(--ink); font-weight: 600 }
a { color: var(--rate); text-decoration: none }
code { font: 13px ui-monospace, monospace }
.card, .totals div { padding: 14px 18px; border: 1px solid var(--line); border-radius: 10px;
  background: var(--card) }
.card { margin: 12px 0; overflow-x: auto; break-inside: avoid }
.card p { font-size: 14px }
.totals { display: grid; grid-template-columns: repeat(auto-fit, minmax(135px, 1fr)); gap: 12px;
  margin: 18px 0 0 }
dt { color: var(--soft); font-size: 13px }
dd { margin: 0; font-size: 23px; font-weight: 600 }
summary { cursor: pointer }
table { width: 100%; min-width: 560px; border-collapse: collapse; font-size: 14px }
th, td { padding: 6px 16px 6px 0; text-align: left; vertical-align: top }
th { color: var(--soft); font-weight: 500; overflow-wrap: normal }
td { border-top: 1px solid var(--line) }
.n + :not(.n) { padding-left: 16px }
.n { text-align: right; white-space: nowrap; font-variant-numeric: tabular-nums }
.bar { width: 100%; min-width: 240px; height: 8px; margin-top: 7px; border-radius: 4px;
  background: linear-gradient(90deg, var(--rate) var(--share), var(--line) 0) }
.key { display: flex; flex-wrap: wrap; gap: 2px 18px; font-size: 13px }
.key svg { width: 22px; height: 11px; margin-right: 6px }
.card svg { display: block; width: 100%; min-width: 640px; margin-top: 8px }
text { fill: var(--soft); font-size: 11.5px }
.value { text-anchor: end }
.time, .why { text-anchor: middle }
.why { fill: var(--ink) }
.grid { stroke: var(--line) }
.rate { fill: var(--rate); fill-opacity: .22; stroke: var(--rate); stroke-width: 1.5 }
.limit, .quota { fill: none; stroke: var(--limit); stroke-width: 1.75; stroke-dasharray: 7 4 }
.quota { stroke-dasharray: 2 3 }
.latency { fill: none; stroke: var(--latency); stroke-width: 1.75; stroke-linecap: round }
.pause { fill: var(--pause) }
.refusal { fill: var(--refusal) }
.error { fill: var(--error) }
`;
