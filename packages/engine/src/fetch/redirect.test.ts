import { Response } from "@crawl/core";
import type { HeaderRecord, RequestRecord } from "@crawl/core/internal";
import { describe, expect, test } from "vitest";
import { redirectFrom } from "./redirect.js";

const URL = "https://a.test/d/page";

function hop(
  status: number,
  headers: HeaderRecord,
  request: Partial<RequestRecord> = {},
  html = "",
) {
  const record = { url: URL, ...request };
  return redirectFrom(
    record,
    new Response(record.url, { status, headers, body: Buffer.from(html) }),
  );
}

test.each([
  ["next", "https://a.test/d/next"],
  ["//b.test", "https://b.test/"],
  ["?b=2&a=%20", `${URL}?b=2&a=%20`],
  ["\\x\\y z", "https://a.test/x/y%20z"],
  ["/caf\xc3\xa9?q=\xc3\xa9", "https://a.test/caf%C3%A9?q=%C3%A9"],
  ["/caf\xe9", "https://a.test/caf%E9"],
  ["//b\xc3\xbccher.test", "https://xn--bcher-kva.test/"],
  [["/same", "/same"], "https://a.test/same"],
])("the Location %j leads to %s", (location, url) => {
  expect(hop(302, { location })).toMatchObject({ url, redirects: [URL] });
});

test.each([
  [200, "/b"],
  [201, "/b"],
  [300, "/b"],
  [304, "/b"],
  [302, ""],
  [302, undefined],
])("status %i with the Location %j is no redirect", (status, location) => {
  expect(hop(status, { location })).toBeUndefined();
});

test.each([
  ["file:///notes.txt"],
  ["javascript:void(0)"],
  ["http://[x"],
  [["/a", "/b"]],
  ["app://me:hunter2@x?token=hunter2"],
])("the Location %j is a bad redirect", (location) => {
  const expected = { kind: "badRedirect", message: expect.not.stringContaining("hunter2") };
  expect(() => hop(302, { location })).toThrow(expect.objectContaining(expected));
});

test("the fragment is kept unless the Location has its own", () => {
  expect(hop(302, { location: "/b" }, { url: `${URL}#x` })!.url).toBe("https://a.test/b#x");
  expect(hop(302, { location: "/b#y" }, { url: `${URL}#x` })!.url).toBe("https://a.test/b#y");
});

test.each([
  [301, "POST", false],
  [302, "POST", false],
  [303, "PUT", false],
  [302, "PUT", true],
  [303, "HEAD", true],
  [307, "POST", true],
  [308, "POST", true],
])("after %i, a %s keeps its method and body: %s", (status, method, isKept) => {
  const sent = { method, body: Buffer.from("a"), headers: { "content-type": "a/b", "x-a": "1" } };
  const { url: _url, redirects: _redirects, ...rest } = hop(status, { location: "/b" }, sent)!;
  expect(rest).toEqual(isKept ? sent : { headers: { "x-a": "1" } });
});

test("a hop keeps the user's options, and has its own attempts", () => {
  const next = hop(302, { location: "/b" }, { callback: "item", meta: 1, failedAttempts: 3 });
  expect(next).toEqual({ url: "https://a.test/b", redirects: [URL], callback: "item", meta: 1 });
});

test.each(["https://b.test/", "https://www.a.test/", "https://a.test:8443/", "http://a.test/"])(
  "no secret follows a redirect to %s",
  (location) => {
    const headers = { authorization: "s", cookie: "s", "x-tenant": "s", host: "h", accept: "a/b" };
    const next = hop(307, { location }, { url: "https://me:pw@a.test/", headers })!;
    expect([next.url, next.headers]).toEqual([location, { accept: "a/b" }]);
  },
);

test("secrets stay within their origin, even if the Location is absolute", () => {
  const sent = { url: "https://me:pw@a.test/", headers: { "x-api-key": "s" } };
  expect(hop(302, { location: URL }, sent)).toMatchObject({
    ...sent,
    url: "https://me:pw@a.test/d/page",
  });
});

describe("a refresh", () => {
  const meta = (content: string) => `<meta http-equiv="refresh" content="${content}">`;
  const targetOf = (html: string, headers = {}, status = 200) =>
    hop(status, headers, {}, html)?.url;

  test.each([
    meta("0;url=/b"),
    meta(" 2.5 , URL = '/b' ignored"),
    meta("0; /b"),
    meta("0 url=/&#98;"),
    "<META CONTENT=0;URL=/b HTTP-EQUIV=Refresh>",
    `<base href="/">${meta("0;url=b")}`,
    `<p>Moved</p>${meta("1;url=/b")}`,
    `${meta("soon")}${meta("0;url=/b")}`,
  ])("is followed in %s", (html) => {
    expect(targetOf(html)).toBe("https://a.test/b");
  });

  test.each([
    meta("5"),
    meta("300;url=/logout"),
    meta("0;url=page#top"),
    meta("0;url=javascript:go()"),
    meta("0;url=http://[x"),
    `<noscript>${meta("0;url=/b")}</noscript>`,
    `<!-- ${meta("0;url=/b")} -->`,
    `<script>'${meta("0;url=/b")}'</script>`,
  ])("is not followed in %s", (html) => {
    expect(targetOf(html)).toBeUndefined();
  });

  test("is followed however far down the page it is", () => {
    expect(targetOf("<p>text".repeat(50_000) + meta("1;url=/b"))).toBe("https://a.test/b");
  });

  test("counts only in a successful HTML page", () => {
    expect(targetOf(meta("0;url=/b"), { "content-type": "application/json" })).toBeUndefined();
    expect(targetOf(meta("0;url=/b"), {}, 404)).toBeUndefined();
  });

  test("may be a header, and turns a POST into a GET from that page", () => {
    const next = hop(200, { refresh: "0;url=/b" }, { method: "POST", body: Buffer.from("a") });
    expect(next).toEqual({ url: "https://a.test/b", redirects: [URL], referer: URL });
  });
});
