import { hash } from "node:crypto";
import { VirtualClock } from "crawl-testkit";
import { brokenConnection, redirectTo } from "../../crawl/simulate.helper.js";

export const page = (path, more = "") => ({ body: `<h1>Tea ${path}</h1>${more}`, latencyMs: 50 });
export const teasIn = ({ items }) =>
  new Set(items.filter(({ h1 }) => h1.startsWith("Tea")).map(({ h1 }) => h1)).size;

export function* parse(response) {
  yield { h1: response.css("h1").text() };
  yield* response.followAll("a");
}

/** From its `after`th request, and for `forMs`, the site gives `wall` in place of `usual`. */
export function walled(wall, { after, forMs }, usual = ({ path }) => page(path)) {
  const clock = new VirtualClock();
  const world = { clock, into: 0 };
  let [asked, untilMs] = [0, undefined];
  world.reply = (request) => {
    if (request.path.startsWith("/closed")) return { body: "<h1>Closed</h1>" };
    if (++asked <= after || clock.now() >= (untilMs ??= clock.now() + forMs)) return usual(request);
    world.into++;
    return { latencyMs: 50, ...wall(request) };
  };
  return world;
}

let stamps = 0;
const stamp = () =>
  `${hash("md5", String(++stamps))} ${new Date(stamps * 1234).toISOString().slice(11)}`;

/** Each with the most of its own pages that may reach a callback, since the first looks like any other. */
export const WALLS = {
  "a ban": [() => ({ status: 403 }), 0],
  "an expired login": [() => ({ status: 401 }), 0],
  "404 for every URL": [() => ({ status: 404 }), 0],
  "a dead origin server": [() => ({ status: 521 }), 0],
  "broken connections": [() => ({ error: brokenConnection() }), 0],
  "Cloudflare's challenge": [() => ({ status: 403, headers: { "cf-mitigated": "challenge" } }), 0],
  "AWS's challenge": [() => ({ status: 202, headers: { "x-amzn-waf-action": "challenge" } }), 0],
  "a maintenance notice": [({ path }) => ({ body: `<h1>Under maintenance</h1>${path}` }), 0],
  "one page for every URL": [() => ({ body: "<h1>Fermé</h1>" }), 1],
  "one page with a new id each time": [() => ({ body: `<h1>Fermé</h1>${stamp()}` }), 1],
  "the same, and large": [() => ({ body: `<h1>Fermé</h1>${stamp()}${"<p>".repeat(9000)}` }), 1],
  "a redirect to a closed sign": [({ path }) => redirectTo(`/closed?next=${path}`), 0],
};
