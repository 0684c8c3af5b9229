import { expect, test, vi } from "vitest";
import { pagesOf, simulate } from "../crawl/simulate.helper.js";

// A browser cannot run on the virtual clock. This one loads a page's scripts, and shows their text.
vi.mock("./lazy-renderer.js", () => ({
  lazyRenderer: () => ({
    async render({ url, document, fetch }) {
      const html = Buffer.from(document.body).toString();
      const { signal } = new AbortController();
      const asked = { kind: "script", method: "GET", headers: {}, signal, onWire() {} };
      const answers = await Promise.all(
        [...html.matchAll(/src="(.*?)"/g)].map(([, url]) => fetch({ ...asked, url })),
      );
      const loaded = answers.filter((answer) => answer?.status === 200);
      return { url, html: html + loaded.map(({ body }) => Buffer.from(body)).join("") };
    },
    async close() {},
  }),
}));

const refusal = (seconds) => ({ status: 429, headers: { "retry-after": String(seconds) } });
const once = (first) => (count) => (count === 0 ? first : { body: "loaded" });

/** Renders the pages of a shop, each of which has two scripts on `host`. */
function crawl(answer, { host = "other.test", isShell = false, pages = 20, ...fields } = {}) {
  let count = 0;
  const reply = (visit) => {
    if (visit.host === host) return answer(count++, visit);
    if (visit.path === "/robots.txt") return { status: 404 };
    const scripts = ["a", "b"].map(
      (name) => `<script src="http://${host}${visit.path}/${name}.js"></script>`,
    );
    const body = `${isShell ? "" : `<h1>Tea ${"x".repeat(Number(visit.path.slice(1)))}</h1>`}${scripts.join("")}`;
    return { headers: { "content-type": "text/html" }, body };
  };
  const parse = (response) => ({ loaded: response.text.split("loaded").length - 1 });
  const usual = { rendering: true, concurrentRequests: 4, concurrentRequestsPerDomain: 1, parse };
  return simulate({ startUrls: pagesOf("shop.test", pages), ...usual, ...fields }, { reply });
}

test.each([
  { obeyRobots: false, seconds: 60 },
  { obeyRobots: false, seconds: 86_400 },
  { obeyRobots: true, seconds: 86_400 },
])("a third party's long pause holds no page, and is kept: %j", async ({ obeyRobots, seconds }) => {
  const { reason, items, on, tookMs, logs } = await crawl(() => refusal(seconds), { obeyRobots });
  expect([reason, items.length, on("other.test").length]).toEqual(["finished", 20, 1]);
  expect(tookMs).toBeLessThan(5000);
  expect(logs.filter(({ msg }) => /fails in the page.*Retry-After/.test(msg))).toHaveLength(1);
});

test.each([refusal(3), { status: 429 }])("nor do short pauses without end: %j", async (answer) => {
  const { items, tookMs } = await crawl(() => answer, { pages: 100 });
  expect(items).toHaveLength(100);
  expect(tookMs).toBeLessThan(30_000);
});

test("what was given up is never sent, and later pages use the host again", async () => {
  const domains = { "shop.test": { downloadDelay: 10 } };
  const { items, on } = await crawl(once(refusal(45)), { domains, pages: 8 });
  expect(items.map(({ loaded }) => loaded)).toEqual([0, 0, 0, 0, 0, 2, 2, 2]);
  const [refused, ...later] = on("other.test");
  expect(later).toHaveLength(6);
  expect(later[0].startMs - refused.startMs).toBeGreaterThanOrEqual(45_000);
});

test("a page that stays a shell without it is a failed request", async () => {
  const errors = [];
  const onError = (error) => void errors.push(error);
  const { items } = await crawl(() => refusal(600), { isShell: true, pages: 1, onError });
  expect([items, errors.map(({ kind }) => kind)]).toEqual([[], ["blocked"]]);
  expect(errors[0].message).toMatch(/asked for http:\/\/other.test.*paused by Retry-After/);
});

test("once pages have worked, such shells make a wall, and none is lost", async () => {
  const answer = (count) => (count === 10 ? refusal(120) : { body: "loaded" });
  const { items, stats } = await crawl(answer, { isShell: true });
  expect([items.length, stats.lostRequestsCount]).toEqual([20, 0]);
});

test.each([
  ["a short pause", once(refusal(5)), {}],
  ["a declared delay", () => ({ body: "loaded" }), { downloadDelay: 120 }],
  [
    "a declared quota",
    () => ({ body: "loaded" }),
    { rateLimitPerDomain: { requests: 2, per: "1m" } },
  ],
  ["the page's own site", once(refusal(120)), { host: "cdn.shop.test" }],
])("%s is waited for", async (_name, answer, fields) => {
  const { items } = await crawl(answer, { isShell: true, pages: 3, ...fields });
  expect(items).toEqual(Array(3).fill({ loaded: 2 }));
});

test("a third party behind a wall is sent nothing, and holds no page for long", async () => {
  const answer = (count, { path }) => (count < 3 ? { body: `Page ${path}` } : { status: 403 });
  const startUrls = [...pagesOf("other.test", 10), ...pagesOf("shop.test", 20)];
  const domains = { "shop.test": { downloadDelay: 2 } };
  const { items, on, logs } = await crawl(
    (count, visit) => (visit.path.endsWith(".js") ? { body: "loaded" } : answer(count, visit)),
    { startUrls, domains, maxTime: 60 },
  );
  expect(logs.some(({ msg }) => msg.startsWith("Holding the requests for http://other"))).toBe(
    true,
  );
  expect(
    on("other.test").filter(({ path, startMs }) => path.endsWith(".js") && startMs > 2000),
  ).toEqual([]);
  expect(on("shop.test")).toHaveLength(20);
  expect(items.length).toBeGreaterThanOrEqual(20);
});
