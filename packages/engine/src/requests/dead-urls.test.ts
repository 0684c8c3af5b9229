import { expect, test } from "vitest";
import { HOUR_MS, linksTo, savedCrawl } from "../store/saved-crawl.helper.js";

/** The root links to /ok and /x. The test says how /x answers in each pass, and when that is. */
async function nights(fields = {}) {
  const x = { status: 200, body: "" };
  const { run, clock } = await savedCrawl(({ url }, response) => {
    if (url === "/x") return response.writeHead(x.status, { location: "/ok" }).end(x.body);
    response.end(url === "/" ? linksTo("/ok", "/x") : "");
  });
  const isAsked = async (status, hours = 0, more = {}) => {
    [x.status, clock.aheadMs] = [status, hours * HOUR_MS];
    const { asked } = await run({ maxAttempts: 1, ...fields, ...more }, { recrawl: true });
    return asked.includes("/x");
  };
  const askedIn = async (statuses) => {
    const asked = [];
    for (const status of statuses) asked.push(await isAsked(status));
    return asked;
  };
  return { x, isAsked, askedIn };
}

const following = (options) => ({
  parse: (response) => response.followAll("a", options),
  gone() {},
});

test.each([
  [[410, 410], 1],
  [[404, 404, 404], 2],
  [[404, 200, 404, 500, 404, 404, 404], 6],
  [[401, 401, 403, 403, 400, 400, 500, 500], 8],
])("after the statuses %j a link has been asked for %i times", async (statuses, times) => {
  const { askedIn } = await nights();
  expect(await askedIn(statuses)).toEqual(statuses.map((_, pass) => pass < times));
});

test("a dead link is left alone for as long as it had been dead, up to rememberFailures", async () => {
  const { isAsked } = await nights({ rememberFailures: "100h" });
  const askedAt = [];
  for (const hours of [0, 10, 19, 21, 41, 43, 85, 87, 173, 175, 274, 276])
    if (await isAsked(404, hours)) askedAt.push(hours);
  expect(askedAt).toEqual([0, 10, 21, 43, 87, 175, 276]);
});

test("one that was dead for a moment is left alone for an hour", async () => {
  const { isAsked } = await nights();
  const asked = [await isAsked(410), await isAsked(410, 0.9), await isAsked(200, 1.1)];
  expect([...asked, await isAsked(200, 1.1)]).toEqual([true, false, true, true]);
});

test("one that died under a clock that was ahead is asked for again", async () => {
  const { isAsked } = await nights();
  await isAsked(410, 9000);
  expect(await isAsked(200)).toBe(true);
});

test("one whose lastmod changes is asked for again", async () => {
  const { isAsked } = await nights();
  const asked = [];
  for (const lastmod of ["2020-01-01", "2020-01-01", "2020-01-02"])
    asked.push(await isAsked(410, 0, following({ lastmod })));
  expect(asked).toEqual([true, false, true]);
});

test.each([
  ["has an errback", following({ errback: "gone" })],
  ["onError hears of", { onError() {} }],
  ["is the next page", { parse: (page) => page.followAll('a[href="/x"]') }],
])("a request that %s is never skipped", async (_what, fields) => {
  const { askedIn } = await nights(fields);
  expect(await askedIn([410, 410, 410])).toEqual([true, true, true]);
});

test.each([200, 302])("nor is a page that has led to others by a %i", async (status) => {
  const { x, askedIn } = await nights();
  x.body = linksTo("/ok");
  expect(await askedIn([status, 410, 410])).toEqual([true, true, true]);
});

test("what a bad pass found is no reason to skip", async () => {
  const { isAsked } = await nights();
  const asked = [
    await isAsked(410, 0, { expect: { minItems: 3 } }),
    await isAsked(410),
    await isAsked(410),
  ];
  expect(asked).toEqual([true, true, false]);
});

test("a start request is never skipped", async () => {
  const { run } = await savedCrawl((_request, response) => response.writeHead(410).end());
  await run();
  expect((await run({}, { recrawl: true })).asked).toEqual(["/"]);
});
