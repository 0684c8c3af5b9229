import { describe, expect, test } from "vitest";
import { Request } from "../request/request.js";
import { Response } from "./response.js";

const page = (body: string, type = "text/html") =>
  new Response("https://a.test/d/new", {
    body: Buffer.from(body),
    headers: { "Content-Type": type },
  });

describe("selecting", () => {
  test("css, xpath and $ read the browser's tree", () => {
    const response = page("<table><tr><td>é");
    expect(response.css("tbody > tr td::text").get()).toBe("é");
    expect(response.xpath("//tbody/tr/td/text()").get()).toBe("é");
    expect(response.$("tbody > tr").text()).toBe("é");
  });

  test("changes made through $ are invisible to css", () => {
    const response = page("<p>one");
    response.$("p").remove();
    expect(response.$("p")).toHaveLength(0);
    expect(response.css("p::text").get()).toBe("one");
  });

  test("noscript hides no link, and leaves the head whole", () => {
    const response = page(
      "<head><noscript>Enable it</noscript><title>T</title></head><noscript><a href=/n>n</a></noscript>",
    );
    expect(response.css("head > title::text").get()).toBe("T");
    expect(response.followAll("a").map(({ url }) => url)).toEqual(["https://a.test/n"]);
  });

  test.each(["application/rss+xml", "text/html", "text/plain", ""])(
    "a feed typed %j is XML",
    (type) => {
      const response = page(
        "\n<rss><item><link>/a</link><pubDate>May</pubDate></item></rss>",
        type,
      );
      expect(response.xpath("//item/link/text() | //pubDate/text()").getAll()).toEqual([
        "/a",
        "May",
      ]);
    },
  );
});

describe("json", () => {
  test("is read whatever its type, and after a byte order mark", () => {
    expect(page('\uFEFF{"a":"é"}').json()).toEqual({ a: "é" });
  });

  test("says what came instead", () => {
    expect(() => page("<h1>Log in</h1>").json()).toThrow(
      'The response (200, text/html) is not JSON. It begins "<h1>Log in</h1>".',
    );
    expect(() => page("").json()).toThrow("It is empty");
  });
});

describe("jsonLd", () => {
  const jsonLd = (...scripts: string[]) =>
    page(
      scripts.map((text) => `<script type="application/ld+json">${text}</script>`).join(""),
    ).jsonLd();

  test("flattens lists and graphs, and passes over what is broken", () => {
    const found = jsonLd('[{"n":1},{"@graph":[{"n":2},{"n":3}]}]', "{oops", "", "null", '{"n":4}');
    expect(found).toEqual([{ n: 1 }, { n: 2 }, { n: 3 }, { n: 4 }]);
  });

  test.each([
    '<!-- {"name":"a b"} -->',
    '//<![CDATA[\n{"name":"a b"}\n//]]>',
    '/* <![CDATA[ */ {"name":"a b"} /* ]]> */',
    '{"name":"a\nb"};',
  ])("reads %j", (script) => {
    expect(jsonLd(script)).toEqual([{ name: "a b" }]);
  });
});

test("headers that Headers refuses cost only themselves", () => {
  const headers = { "bad name": "x", "x-title": "點\0", "set-cookie": ["a=1", "b=2"] };
  const response = new Response("https://a.test/", { headers });
  expect(response.headers.getSetCookie()).toEqual(["a=1", "b=2"]);
  expect(Buffer.from(response.headers.get("x-title")!, "latin1").toString()).toBe("點");
});

test("meta is the request's", () => {
  const request = new Request("https://a.test/", { meta: { page: 2 } });
  expect(new Response(request.url, { request }).meta).toBe(request.meta);
});
