import { Response } from "@crawl/core";
import type { Figure } from "../figure.js";
import { liveBytes, MEGABYTE } from "../memory.js";

const PAGE_URL = "https://www.example.com/news/2030/today.html";
const LINKS_PER_PAGE = 160;
const ROUNDS = 2000;
const SHAPES = [
  (n: number) => `/news/world/story-${n}.html`,
  (n: number) => `/topics?id=${n}&from=home`,
  (n: number) => `https://www.example.com/sport/football/${n}`,
  (n: number) => `https://partner${n}.example.org/`,
  (n: number) => `story-${n}.html#comments`,
  (n: number) => `/section/${n}/`,
  (n: number) => `//cdn.example.com/print/${n}`,
  (n: number) => `../2029/café ${n}`,
];

export default function links(): Figure[] {
  const hrefs = Array.from({ length: LINKS_PER_PAGE }, (_, n) => SHAPES[n % SHAPES.length]!(n));
  const response = pageOf(
    hrefs.map((href) => `<a class="link" href="${href}">A story</a>`).join(""),
  );
  const parsing = microsecondsPerLink(() => hrefs.map((href) => new URL(href, PAGE_URL).href));
  const following = microsecondsPerLink(() => response.followAll(hrefs));
  return [
    { name: "new URL(href, base), for comparison", value: parsing, unit: "µs/link" },
    { name: "followAll(hrefs)", value: following, unit: "µs/link", atMost: parsing + 0.5 },
    {
      name: 'followAll("a") on a parsed page',
      value: microsecondsPerLink(() => response.followAll("a")),
      unit: "µs/link",
    },
    {
      name: "links() on a parsed page",
      value: microsecondsPerLink(() => response.links()),
      unit: "µs/link",
    },
    {
      name: "kept by the requests from 100 pages of 2 MB",
      value: keptMegabytes(),
      unit: "MB",
      atMost: 10,
    },
  ];
}

function pageOf(html: string): Response {
  return new Response(PAGE_URL, {
    body: Buffer.from(html),
    headers: { "content-type": "text/html; charset=utf-8" },
  });
}

/** The best of five runs. */
function microsecondsPerLink(work: () => unknown): number {
  const runsMs = Array.from({ length: 5 }, () => {
    const startMs = performance.now();
    for (let round = 0; round < ROUNDS; round++) work();
    return performance.now() - startMs;
  });
  return (Math.min(...runsMs) * 1000) / ROUNDS / LINKS_PER_PAGE;
}

function keptMegabytes(): number {
  const before = liveBytes();
  const kept = Array.from({ length: 100 }, (_, n) => {
    const anchors = SHAPES.map((shape) => `<a href="${shape(n)}">The title of story ${n}</a>`);
    const response = pageOf(`${anchors.join("")}<p>${"text ".repeat(400_000)}`);
    const cutOut = Array.from(response.text.matchAll(/href="([^"]+)/g), ([, href]) => href);
    return [response.followAll("a"), response.links(), cutOut.map((href) => response.follow(href))];
  });
  const heldBytes = liveBytes() - before;
  // Used after the measurement, or the collector could take it first.
  kept.length = 0;
  return heldBytes / MEGABYTE;
}
