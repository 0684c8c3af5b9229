import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { recordOf, Request } from "../request/request.js";
import { Response } from "../response/response.js";
import type { LinkOptions } from "./extract.js";

const page = (body: string, url = "https://a.test/d/new?q=1") => new Response(url, { body });
const urlsOf = (links: { url: string }[]) =>
  links.map(({ url }) => url.replace("https://a.test", ""));

describe("urljoin", () => {
  test.each([
    ["", "/d/p"],
    ['<base href="/app/"><base href="/other/">', "/app/p"],
    ['<base target="_top"><BASE\nHREF="sub/">', "/d/sub/p"],
    ['<base href="javascript:x">', "/d/p"],
    ['<!-- <base href="/app/"> -->', "/d/p"],
  ])("with %j", (head, path) => {
    expect(page(`<html>${head}`).urljoin("p")).toBe(`https://a.test${path}`);
  });

  test("keeps what is not http, or is broken, and passes on what is missing", () => {
    const hrefs = ["mailto:a@a.test", "http://[", undefined];
    expect(hrefs.map((href) => page("").urljoin(href))).toEqual(hrefs);
  });

  test("agrees with the URL parser on any link, but for | and ^ in a path", () => {
    const starts = [
      "",
      "/",
      "//",
      "http://",
      "https://a.test/",
      "http://a.test",
      "http",
      "HTTP://",
      "https:",
      "//b.test/",
    ];
    const pieces =
      "a B 0 0x1 .test xn-- . .. / / %2e %2E % ? # : @ :80 - _ ~ ' \" ` ^ | [ ] { \\ ; = & * é".split(
        " ",
      );
    const rest = fc.string({ unit: fc.constantFrom(...pieces, " ", "\n", "\t"), maxLength: 6 });
    const bases = ["https://a.test/d/e?x=/y#/z", "http://u:p@127.0.0.1:81", "http://[::1]//a//"];
    const agrees = fc.property(
      fc.constantFrom(...bases),
      fc.constantFrom(...starts),
      rest,
      (base, start, end) => {
        const href = start + end;
        const url = URL.parse(href, base.replace("u:p@", ""));
        if (url && /^https?:/.test(url.href) && /[|^]/.test(url.pathname))
          url.pathname = url.pathname.replaceAll("|", "%7C").replaceAll("^", "%5E");
        return page("", base).urljoin(href) === (url?.href ?? href);
      },
    );
    fc.assert(agrees, { seed: 1, numRuns: 30_000 });
  });

  test.each([
    ["shift_jis", "/点?q=点#点", "/%E7%82%B9?q=%93_#%E7%82%B9"],
    ["gbk", "/s?q=中 %41", "/s?q=%D6%D0%20%41"],
    ["windows-1252", "/s?q=é中", "/s?q=%E9%26%2320013%3B"],
    ["utf-16le", "/s?q=é", "/s?q=%C3%A9"],
  ])("a query on a %s page is sent as a browser sends it", (charset, href, sent) => {
    const headers = { "content-type": `text/html; charset=${charset}` };
    const response = new Response("https://a.test/", { headers, body: new Uint8Array() });
    expect(response.follow(href)?.url).toBe(`https://a.test${sent}`);
  });
});

describe("follow", () => {
  const response = page(
    `<a href=" /1 ">1</a><a href="/1#x">1</a><a href="2?b=1&amp;a=%20&flag">2</a><a>none</a><a href="">blank</a>
     <a href="mailto:a@a.test">m</a><a href="javascript:go()">j</a><a href="http://[">bad</a><img src="/i"><b>/t</b>`,
  );

  test("gives each usable link once, as it was written", () => {
    for (const links of [
      "a",
      "a::attr(href)",
      response.xpath("//a/@href"),
      response.css("a::attr(href)").getAll(),
    ]) {
      expect(urlsOf(response.followAll(links))).toEqual(["/1", "/d/2?b=1&a=%20&flag"]);
    }
  });

  test("takes elements, texts, URLs and found links", () => {
    const links = [
      response.css("img"),
      response.css("b::text")[0],
      new URL("https://a.test/u"),
      { url: "/l" },
    ];
    expect(urlsOf(links.map((link) => response.follow(link)!))).toEqual(["/i", "/t", "/u", "/l"]);
  });

  test("a missing link leads nowhere", () => {
    for (const link of [undefined, null, " ", response.css("nav"), response.css("b")]) {
      expect(response.follow(link)).toBeUndefined();
    }
    expect(response.followAll(undefined)).toEqual([]);
  });

  test("inherits the depth and the referer, but not its page's options", () => {
    const request = new Request("https://a.test/", { meta: { a: 1 }, priority: 5, json: {} });
    const next = new Response(request.url, { request }).follow("/n")!;
    expect(recordOf(next)).toEqual({ url: "https://a.test/n", depth: 1, referer: request.url });
  });

  test("each request has the options, and a meta of its own", () => {
    const [first, second] = response.followAll(["/a", "/b?x"], { meta: { n: 1 }, query: { p: 2 } });
    first!.meta.n++;
    expect([second!.url, second!.meta]).toEqual(["https://a.test/b?x&p=2", { n: 1 }]);
  });

  test("mistakes are explained", () => {
    expect(() => response.follow(["/a"] as any)).toThrow("use followAll()");
    expect(() => response.followAll("nav", { calback: "x" } as any)).toThrow('no option "calback"');
  });
});

describe("links", () => {
  const response = page(
    `<nav><a href="/p/1#top"> One <b>1</b></a><a href="/p/1">again</a><a href="/p/2" rel="ugc NoFollow">Two</a></nav>
     <main><a href="/f.PDF?v=1">File</a><a href="/v.pdf/x">View</a><a href="//u@s.b.test:81/">Sub</a>
     <a href="//notb.test/">Not</a><map><area href="/area"></map><img src="/i.png"></main>`,
  );
  const [sub, not] = ["https://u@s.b.test:81/", "https://notb.test/"];

  test.each<[LinkOptions, string[]]>([
    [{}, ["/p/1", "/p/2", "/v.pdf/x", sub, not, "/area"]],
    [{ allow: /\/p\//g }, ["/p/1", "/p/2"]],
    [{ allow: ["/p/", "area$"], deny: "2" }, ["/p/1", "/area"]],
    [{ allow: /\.pdf\?/i }, ["/f.PDF?v=1"]],
    [{ allowDomains: "B.test" }, [sub]],
    [{ denyDomains: ["a.test", "https://b.test"] }, [not]],
    [{ restrictCss: "nav", skipNofollow: true }, ["/p/1"]],
    [{ restrictCss: "nav a[rel]", restrictXpath: "//map" }, ["/p/2", "/area"]],
    [{ restrictCss: "aside" }, []],
    [{ restrictText: /again|File/, denyExtensions: [] }, ["/p/1", "/f.PDF?v=1"]],
    [{ restrictText: /File/, denyExtensions: ".pdf" }, []],
    [{ tags: "img", attrs: "src", denyExtensions: [] }, ["/i.png"]],
  ])("%o", (options, urls) => {
    expect(urlsOf(response.links(options))).toEqual(urls);
  });

  test("have their text, and know of nofollow on the link or the page", () => {
    expect(response.links().slice(0, 2)).toEqual([
      { url: "https://a.test/p/1", text: "One 1", nofollow: false },
      { url: "https://a.test/p/2", text: "Two", nofollow: true },
    ]);
    const nofollow = (content: string) =>
      page(`<meta name=ROBOTS content="${content}"><a href=/a>`).links()[0]!.nofollow;
    expect(["index,nofollow", "none", "max-image-preview: none"].map(nofollow)).toEqual([
      true,
      true,
      false,
    ]);
  });

  test("a file that is not markup has none", () => {
    const headers = { "content-type": "application/pdf" };
    expect(new Response("https://a.test/", { headers, body: "%PDF <a href=/a>" }).links()).toEqual(
      [],
    );
  });

  test("mistakes are explained", () => {
    expect(() => response.links({ restrict_css: "a" } as any)).toThrow(
      /no option "restrict_css".*restrictCss/,
    );
    expect(() => response.links({ allow: "*.html" })).toThrow('"*.html" is not one');
  });
});

test("with no tags there are no links", () => {
  expect(page("<a href=/1>1</a>").links({ tags: [] })).toEqual([]);
});
