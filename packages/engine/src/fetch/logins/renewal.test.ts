import { Request } from "@crawl/core";
import { describe, expect, test } from "vitest";
import { brokenConnection, simulate } from "../../crawl/simulate.helper.js";
import {
  club,
  everyPageOnce,
  MEMBER,
  placesOf,
  served,
  setting,
  TEAS,
  toLogin,
} from "./club.helper.js";

describe.each([1, 16])("with %i in flight, a login from a callback is made again", (inFlight) => {
  const member = { ...MEMBER, concurrentRequests: inFlight };

  test.each([
    ["a redirect to it", toLogin],
    ["401", () => ({ status: 401 })],
    ["403", () => ({ status: 403 })],
    ["its form in each page's place", (_request, _login, form) => ({ body: form(0) })],
  ])("behind %s, and gives no item twice", async (_name, shut) => {
    const world = club({ shut });
    const result = await simulate(member, world);
    expect([result.reason, placesOf(result)]).toEqual(["finished", everyPageOnce]);
    expect(world.posts).toBe(4);
  });

  test("whatever its page is called, if the site sends its visitors there", async () => {
    const world = club({ login: "/anmelden" });
    const result = await simulate({ ...member, startUrls: ["http://a.com/home"] }, world);
    expect(placesOf(result)).toEqual(everyPageOnce);
  });

  test("after the spider has followed a logout", async () => {
    const world = club({ pagesPerSession: 1000, links: TEAS.toSpliced(50, 0, "/logout") });
    expect([placesOf(await simulate(member, world)), world.posts]).toEqual([everyPageOnce, 2]);
  });
});

test("a login that is the first start request is made again", async () => {
  function* startRequests() {
    const form = { password: "sesame" };
    yield new Request("http://a.com/api/login", { form, callback: "home" });
  }
  const result = await simulate({ ...MEMBER, startRequests }, club());
  expect(placesOf(result)).toEqual(everyPageOnce.filter((at) => at !== "form"));
});

test.each([toLogin, () => ({ status: 401 })])(
  "a saved job logs in again when it resumes after its session has ended (%#)",
  async (shut) => {
    const world = club({ pagesPerSession: 1000, shut });
    const { run, site, items } = await served(world);
    const member = { ...MEMBER, startUrls: [site.url("/login")] };
    await run({ ...member, maxPages: 40 });
    world.sessions.clear();
    const { reason } = await run(member);
    const places = placesOf({ items: items() }).map((at) =>
      at.replace(site.url(), "http://a.com/"),
    );
    expect([reason, places, world.posts]).toEqual(["finished", everyPageOnce, 2]);
  },
);

test.each([{ status: 502 }, { error: brokenConnection() }])(
  "a login that meets an outage is tried again (%#)",
  async (failure) => {
    const world = club({ pagesPerSession: 60 });
    let forms = 0;
    const reply = (request, body) =>
      request.path === "/login" && ++forms === 3 ? failure : world.reply(request, body);
    const result = await simulate(MEMBER, { ...world, reply });
    expect([placesOf(result), world.posts]).toEqual([everyPageOnce, 2]);
    expect(forms).toBe(5);
  },
);

test("a password that no longer works is posted once", async () => {
  const world = club({ shut: (...args) => ((world.password = "new"), toLogin(...args)) });
  const result = await simulate(MEMBER, world);
  expect([result.reason, result.stats.failedRequestsCount, world.posts]).toEqual(["stalled", 0, 2]);
});

test("a page that ends each session is not met with logins without end", async () => {
  const world = club({ pagesPerSession: 1000, links: TEAS.toSpliced(50, 0, "/bye") });
  await simulate({ ...MEMBER, maxTime: "2h" }, world);
  expect(world.posts).toBeGreaterThan(1);
  expect(world.posts).toBeLessThanOrEqual(8);
});

test.each([
  ["an outage", { shut: () => ({ status: 502 }) }],
  ["a closed sign", { shut: () => ({ body: "<h1>Down for maintenance</h1>" }) }],
  ["a ban, if the form may be no login", { shut: () => ({ status: 403 }), login: "/join" }],
])("no password is posted behind %s", async (_name, site) => {
  const world = club(site);
  const startUrls = [`http://a.com${site.login ?? "/login"}`];
  const result = await simulate({ ...MEMBER, startUrls }, world);
  expect([result.reason, world.posts]).toEqual(["stalled", 1]);
});

test("the log says why a login could not be made again", async () => {
  let calls = 0;
  function parse(response) {
    if (calls++ > 0) throw new Error("No code came by text message.");
    return MEMBER.parse(response);
  }
  const { reason, logs } = await simulate({ ...MEMBER, parse }, club());
  expect([reason, logs.map(({ msg }) => msg)]).toEqual([
    "stalled",
    expect.arrayContaining(["Could not log in again. No code came by text message."]),
  ]);
});

/** A wall's test cannot find the login here, since every other page is open to all. */
function halfOpen(world) {
  const reply = (request, body) =>
    /^\/tea\/\d*[02468]$/.test(request.path)
      ? { body: `<h1>Tea ${request.path}</h1>` }
      : world.reply(request, body);
  return { ...world, reply };
}

describe.each([
  ["a redirect", toLogin],
  ["the form, told the way back", ({ path }, _login, form) => ({ body: form(path) })],
])("where only some pages are shut, by %s", (_name, shut) => {
  test.each([1, 16])("none is lost with %i in flight", async (concurrentRequests) => {
    const world = club({ pagesPerSession: 7, shut });
    const result = await simulate({ ...MEMBER, concurrentRequests }, halfOpen(world));
    expect([placesOf(result), world.posts]).toEqual([everyPageOnce, 8]);
  });

  test("they are listed as lost if the password has changed, which is posted once", async () => {
    const world = club({ shut: (...args) => ((world.password = "new"), shut(...args)) });
    const { items, stats, logs, reason } = await simulate(MEMBER, halfOpen(world));
    const unsettled = stats.lostRequestsCount + stats.pendingRequestsCount;
    expect([items.length + unsettled, world.posts], reason).toEqual([everyPageOnce.length, 2]);
    expect(logs.map(({ msg }) => msg)).toContainEqual(
      expect.stringContaining("The password may have changed"),
    );
  });
});

test("of several users, only the one whose session has ended is logged in again", async () => {
  const world = club({ pagesPerSession: 1000 });
  const startRequests = () =>
    ["ann", "bob", "cy"].map((cookieJar) => new Request("http://a.com/login", { cookieJar }));
  let count = 0;
  function reply(request, body) {
    if (++count === 150) world.sessions.set([...world.sessions.keys()].at(-1), 0);
    return world.reply(request, body);
  }
  const { items } = await simulate({ ...MEMBER, startRequests }, { ...world, reply });
  expect([items.length, world.posts]).toEqual([3 * everyPageOnce.length, 4]);
});

test("a guest's cookie that comes late does not undo the new login", async () => {
  const shut = (request, login) => ({
    ...setting(0, toLogin(request, login)),
    latencyMs: request.path.endsWith("3") ? 400 : 50,
  });
  const world = club({ shut });
  expect([placesOf(await simulate(MEMBER, world)), world.posts]).toEqual([everyPageOnce, 4]);
});

test("pages that ask for the login whoever comes cost no login, and an expiry is still mended", async () => {
  const links = TEAS.flatMap((path, n) => (n % 2 ? [path, `/admin/${n}`] : path));
  const world = club({ pagesPerSession: 60, links });
  const reply = (request, body) =>
    request.path.startsWith("/admin") ? toLogin(request, "/login") : world.reply(request, body);
  const result = await simulate(MEMBER, { ...world, reply });
  expect([result.reason, placesOf(result)]).toEqual(["finished", everyPageOnce]);
  expect([result.stats.lostRequestsCount, world.posts]).toEqual([50, 2]);
});

test("the callback may fetch something before it gives the login", async () => {
  async function* parse(response) {
    await this.fetch("http://a.com/tea/0");
    yield* MEMBER.parse(response);
  }
  const world = club({ pagesPerSession: 20 });
  const result = await simulate({ ...MEMBER, parse }, halfOpen(world));
  expect([placesOf(result), world.posts]).toEqual([everyPageOnce, 3]);
});

test("a POST that is led to the login is listed, and not sent again", async () => {
  function* home(response) {
    for (const path of TEAS) yield response.follow(path, { method: "POST", callback: "tea" });
  }
  const world = club({ pagesPerSession: 60 });
  const reply = (request, body) =>
    world.reply(request.path.startsWith("/tea") ? { ...request, method: "GET" } : request, body);
  const spider = { ...MEMBER, home, concurrentRequests: 1 };
  const { items, stats, paths } = await simulate(spider, { ...world, reply });
  expect(paths.filter((path) => path.startsWith("/tea"))).toHaveLength(100);
  // The one that met the end of the session, and the one that had set out by then.
  expect([items.length - 1, stats.lostRequestsCount]).toEqual([98, 2]);
});

test("a first login that is answered with its form counts as lost", async () => {
  const world = club();
  const reply = (request, body) => world.reply({ ...request, method: "GET" }, body);
  const { stats, missed, logs } = await simulate({ ...MEMBER, home() {} }, { ...world, reply });
  expect([stats.lostRequestsCount, missed.length]).toEqual([1, 1]);
  expect(logs[0].msg).toContain("The password may be wrong");
});

test("a pass that begins on the last one's session logs in when that ends", async () => {
  const world = club({ pagesPerSession: 150 });
  const { run, site, items } = await served(world);
  const parse = (response) =>
    (response.text.includes("<form") ? MEMBER.parse : MEMBER.home)(response);
  const member = { ...MEMBER, startUrls: [site.url("/home")], parse };
  await run(member);
  const { reason } = await run(member, { recrawl: true });
  expect([reason, items().length, world.posts]).toEqual(["finished", 102 + 101, 2]);
});
