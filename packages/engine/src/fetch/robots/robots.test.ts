import { smallestGap } from "crawl-testkit";
import { expect, test, vi } from "vitest";
import { start } from "../../crawl/library.js";
import {
  brokenConnection,
  pagesOf,
  redirectTo,
  simulate,
  simulation,
  spiderWith,
} from "../../crawl/simulate.helper.js";

const obeying = (fields, robots, page = () => undefined) =>
  simulate(
    { obeyRobots: true, ...fields },
    { reply: (visit) => (visit.path.endsWith("robots.txt") ? robots(visit) : page(visit)) },
  );
const rules = (...lines) => ({ body: ["User-agent: *", ...lines].join("\n") });

test("it is fetched once for each origin, and stays out of the stats", async () => {
  const startUrls = [...pagesOf("a.com", 3), ...pagesOf("www.a.com", 3)];
  const { paths, stats } = await obeying({ startUrls }, ({ host }) =>
    host === "a.com" ? rules("Disallow: /1") : { status: 404 },
  );
  expect(paths.filter((path) => path === "/robots.txt")).toHaveLength(2);
  expect(stats).toMatchObject({
    requestsCount: 5,
    skipped: { robots: 1 },
    responseStatusCount: { 200: 5 },
  });
});

test("a spider that asks for the file itself gets the answer that gave the rules, once", async () => {
  const url = "http://a.com/robots.txt";
  const texts = [];
  let version = 0;
  async function parse(response) {
    texts.push(response.text, (await this.fetch(url)).text);
  }
  const { stats } = await obeying({ startUrls: [url], parse }, () => ({ body: `# ${++version}` }));
  expect(texts).toEqual(["# 1", "# 2"]);
  expect(stats.responseStatusCount).toEqual({ 200: 2 });
});

test.each([
  ["Crawl-delay: 1.5", 0.1, 1500],
  ["Crawl-delay: 1.5", 2, 2000],
  ["Request-rate: 1/10s", 0.1, 10_000],
  ["Crawl-delay: abc", 0.1, 100],
])(
  "of %s and a delay of %d s, the slower holds from the first page",
  async (line, downloadDelay, gapMs) => {
    const { visits } = await obeying({ startUrls: pagesOf("a.com", 5), downloadDelay }, () =>
      rules(line),
    );
    expect(smallestGap(visits)).toBeGreaterThanOrEqual(gapMs);
    expect(smallestGap(visits)).toBeLessThan(gapMs * 1.05);
  },
);

test("the slowest origin's Crawl-delay holds for its whole domain", async () => {
  const startUrls = [...pagesOf("a.com", 4), ...pagesOf("www.a.com", 4)];
  const { visits } = await obeying({ startUrls, downloadDelay: 1 }, ({ host }) =>
    rules(`Crawl-delay: ${host === "a.com" ? 5 : 2}`),
  );
  expect(smallestGap(visits)).toBeGreaterThanOrEqual(5000);
});

test("disallowed URLs cost no delay", async () => {
  const { tookMs, stats } = await obeying(
    { startUrls: pagesOf("a.com", 100), downloadDelay: 10 },
    () => rules("Disallow: /"),
  );
  expect(stats.skipped).toEqual({ robots: 100 });
  expect(tookMs).toBeLessThan(11_000);
});

test.each([{ status: 503 }, { status: 429 }, { status: 408 }, { error: brokenConnection() }])(
  "while it is unreachable (%o) the pages are held, not dropped",
  async (failure) => {
    let tries = 0;
    const { paths, stats } = await obeying({ startUrls: pagesOf("a.com", 2) }, () =>
      ++tries < 3 ? failure : rules("Disallow: /1"),
    );
    expect(paths).toEqual(["/robots.txt", "/robots.txt", "/robots.txt", "/0"]);
    expect(stats.failedRequestsCount).toBe(0);
  },
);

test("one that stays unreachable fails its site's pages unsent", async () => {
  const run = await obeying({ startUrls: pagesOf("a.com", 200) }, () => ({ status: 503 }));
  expect(run).toMatchObject({
    reason: "finished",
    stats: { requestsCount: 0, failedRequestsCount: 200 },
  });
  expect(run.tookMs).toBeLessThan(130_000);
});

test("its redirects are followed, and the rules apply to the origin that was asked", async () => {
  const robots = ({ host, path }) => {
    if (host === "a.com") return redirectTo("http://b.com/x/robots.txt");
    return path === "/robots.txt" ? { status: 404 } : rules("Disallow: /");
  };
  const { items } = await obeying({ startUrls: ["http://a.com/", "http://b.com/"] }, robots);
  expect(items).toEqual([{ url: "http://b.com/" }]);
});

test("a redirect's target is checked against its own origin's rules", async () => {
  const { paths } = await obeying(
    { startUrls: ["http://a.com/go"] },
    ({ host }) => (host === "b.com" ? rules("Disallow: /private") : rules()),
    () => redirectTo("http://b.com/private"),
  );
  expect(paths).not.toContain("/private");
});

test("it is refreshed daily", async () => {
  let fetches = 0;
  const fields = { startUrls: pagesOf("a.com", 30), downloadDelay: "1h" };
  const { stats } = await obeying(fields, () => (fetches++ ? rules("Disallow: /") : rules()));
  expect(fetches).toBe(2);
  expect(stats.pagesCount).toBeGreaterThanOrEqual(23);
  expect(stats.skipped.robots).toBe(30 - stats.pagesCount);
});

test("it goes by the route, and is read for the name, that a middleware sets", async () => {
  const proxy = "http://proxy.test:8080";
  const headers = { "user-agent": "Shop24Bot/1.0" };
  const middleware = [(request, next) => next(request.replace({ proxy, headers }))];
  const { clock, web, extras } = simulation({
    reply: () => rules("Disallow: /0", "User-agent: Shop24Bot", "Disallow: /1"),
  });
  const send = vi.spyOn(web, "send");
  await clock.run(start(spiderWith({ startUrls: pagesOf("a.com", 2), middleware }), {}, extras));
  expect(send.mock.calls.flat()).toMatchObject([
    { url: "http://a.com/robots.txt", proxy, headers },
    { url: "http://a.com/0", proxy, headers },
  ]);
});
