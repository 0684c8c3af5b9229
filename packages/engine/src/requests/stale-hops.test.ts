import { Request } from "@crawl/core";
import { VirtualClock } from "crawl-testkit";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { pagesOf, redirectTo, simulate } from "../crawl/simulate.helper.js";
import { CommitLog } from "../store/commit-log.js";
import { savedCrawl } from "../store/saved-crawl.helper.js";

const parse = (response) => ({ text: response.text });

/** a.com redirects to URLs of `host` that last for 20 s. `instead` may answer first. */
function crawlSigned(fields, { host = "cdn.com", expired = { status: 404 }, instead = () => {} }) {
  const clock = new VirtualClock();
  function reply(visit) {
    const [, page, signedAtMs] = visit.path.split("/");
    const other = instead(visit, clock.now() - zeroMs);
    if (other) return other;
    if (!signedAtMs) return redirectTo(`http://${host}/${page}/${clock.now()}`);
    return clock.now() - Number(signedAtMs) > 20_000 ? expired : { body: `page ${page}` };
  }
  const zeroMs = clock.now();
  return simulate({ parse, ...fields }, { clock, reply });
}

/** The first request for a signed URL pauses its host for a minute. */
function pausingOnce() {
  let pauses = 0;
  return ({ host }) =>
    host === "cdn.com" && pauses++ === 0 && { status: 429, headers: { "retry-after": "60" } };
}

const textsOf = ({ items }) => items.map(({ text }) => text).sort();
const pages = (count) => Array.from({ length: count }, (_, n) => `page ${n}`).sort();

describe("a hop that has expired in a pause", () => {
  test.each([
    [403, []],
    [404, []],
    [404, [404]],
  ])("with %i is made again from its first URL, handling %j", async (status, handleStatuses) => {
    const result = await crawlSigned(
      { startUrls: pagesOf("a.com", 6), handleStatuses },
      { expired: { status }, instead: pausingOnce() },
    );
    expect([textsOf(result), result.stats.failedRequestsCount]).toEqual([pages(6), 0]);
  });

  test("takes its headers back to the first URL, and nowhere else", async () => {
    const headers = { authorization: "Bearer secret" };
    const startRequests = () => [new Request("http://a.com/0", { headers })];
    const { on } = await crawlSigned({ startRequests }, { instead: pausingOnce() });
    const sentTo = (host) => on(host).map((visit) => visit.headers.authorization);
    expect(sentTo("a.com")).toEqual(["Bearer secret", "Bearer secret"]);
    expect(sentTo("cdn.com")).toEqual([undefined, undefined, undefined]);
  });

  test("does not repeat a POST", async () => {
    const startRequests = () => [new Request("http://a.com/0", { form: { a: 1 } })];
    const { on, stats } = await crawlSigned({ startRequests }, { instead: pausingOnce() });
    expect([on("a.com").length, stats.failedRequestsCount]).toEqual([1, 1]);
  });
});

test.each([
  ["at once is not asked for again", {}, 2],
  ["after every long wait is asked for once more", { downloadDelay: 30 }, 4],
  ["may not be repeated with retry: false", { downloadDelay: 30, retry: false }, 2],
])("a hop that is gone %s", async (_, { retry, ...fields }, requests) => {
  const startRequests = () => [new Request("http://a.com/0", { retry })];
  const { paths, stats } = await crawlSigned(
    { startRequests, ...fields },
    { host: "a.com", instead: ({ path }) => path !== "/0" && { status: 404 } },
  );
  expect([paths.length, stats.failedRequestsCount]).toEqual([requests, 1]);
});

test.each([
  ["has expired", (night, token) => `/${night}/${token}`, (url, night) => url[1] === `${night}`],
  ["has a token that still works", (_, token) => `/page/${token}`, () => true],
  ["is the same each time", () => "/page", () => true],
])(
  "a hop that %s gives its page once, if the run died before finishing its source",
  async (_, targetOf, works) => {
    let [night, tokens] = [1, 0];
    const { run } = await savedCrawl(({ url }, response) => {
      if (url === "/") response.writeHead(302, { location: targetOf(night, tokens++) });
      else response.writeHead(works(url, night) ? 200 : 403);
      response.end();
    });
    const { addIfNew } = CommitLog.prototype;
    const spy = vi.spyOn(CommitLog.prototype, "addIfNew");
    onTestFinished(() => spy.mockRestore());
    spy.mockImplementationOnce(async function (entry) {
      await addIfNew.call(this, entry);
      throw new Error("Killed");
    });
    expect((await run()).stats.pendingRequestsCount).toBe(2);
    night++;
    const { asked, stats } = await run();
    expect(asked.filter((url) => url !== "/robots.txt")).toEqual(["/", targetOf(2, 1)]);
    expect([stats.pagesCount, stats.failedRequestsCount]).toEqual([1, 0]);
  },
);

describe("where every page is behind a redirect", () => {
  const fields = { startUrls: pagesOf("a.com", 30), downloadDelay: 1 };

  test.each([
    ["403 for every URL", "a.com", () => ({ status: 403 })],
    [
      "403 for the signed URLs' host",
      "cdn.com",
      ({ host }) => host === "cdn.com" && { status: 403 },
    ],
    [
      "a redirect",
      "a.com",
      ({ path }) => (path === "/sorry" ? { body: "Sorry" } : redirectTo("/sorry")),
    ],
  ])("a ban by %s is waited out, though the test page expires", async (_, host, ban) => {
    const instead = (visit, nowMs) => nowMs > 10_000 && nowMs < 200_000 && ban(visit);
    const result = await crawlSigned(fields, { host, expired: { status: 403 }, instead });
    expect(result.logs.filter(({ msg }) => msg.startsWith("Holding"))).toHaveLength(1);
    expect(textsOf(result).filter((text) => text !== "Sorry")).toEqual(pages(30));
    expect(result.stats.failedRequestsCount).toBe(0);
  });
});
