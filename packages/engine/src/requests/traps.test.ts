import { expect, test } from "vitest";
import { linksTo, redirectTo, simulate } from "../crawl/simulate.helper.js";

const crawl = (reply, fields) =>
  simulate({ startUrls: ["http://a.com/"], maxPages: 500, ...fields }, { reply });

test.each([
  (id) => `;jsessionid=${id}`,
  (id) => `?PHPSESSID=${id}`,
  (id) => `?a=1&sid=${String(id).padStart(32, "a")}&b=2`,
])("a new session id in every link (%#) leads to each page once, with its id", async (idIn) => {
  let id = 0;
  const { reason, visits, stats, logs } = await crawl(() =>
    linksTo(`/a${idIn(++id)}`, `/b${idIn(id)}`),
  );
  expect([reason, visits.length, stats.skipped]).toEqual(["finished", 3, { trap: 4 }]);
  expect(visits[1].path).toBe(`/a${idIn(1)}`);
  expect(logs.filter(({ msg }) => msg.includes("trap"))).toHaveLength(1);
});

test("a parameter that only looks like a session id tells pages apart", async () => {
  expect((await crawl(() => linksTo("/?sid=1", "/?sid=2", "/?session=3"))).visits).toHaveLength(4);
});

test("a redirect that only adds a session id is followed", async () => {
  const reply = ({ path }) => (path === "/" ? redirectTo("/;jsessionid=1") : undefined);
  expect((await crawl(reply)).stats.pagesCount).toBe(1);
});

test("links that are relative by mistake end by themselves, unless dontFilter says to go on", async () => {
  const reply = () => linksTo("shop/", "about/");
  const { reason, stats } = await crawl(reply);
  expect([reason, stats.pagesCount, stats.skipped.trap]).toEqual(["finished", 5, 6]);
  const parse = (response) => response.followAll("a", { dontFilter: true });
  expect((await crawl(reply, { parse })).reason).toBe("maxPages");
});

test.each([
  ["titles", (path) => `<title>${path}</title><a href="1/"></a>`],
  ["links", (path) => `<a href="${path}1/"></a>`],
])("pages under a path that repeats are real if their %s differ", async (_what, bodyOf) => {
  expect(
    (await crawl(({ path }) => ({ body: bodyOf(path) }), { maxDepth: 9 })).stats.pagesCount,
  ).toBe(10);
});
