import { gzipSync } from "node:zlib";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { Response } from "../response/response.js";
import type { SitemapEntry } from "./entry.js";
import { readSitemap } from "./read-sitemap.js";

async function read(content: string | Buffer, { type = "text/html", maxBytes = 2 ** 26 } = {}) {
  const response = new Response("https://a.test/maps/s.xml.gz", {
    body: Buffer.from(content),
    headers: { "content-type": type },
  });
  const entries: SitemapEntry[] = [];
  const warnings: string[] = [];
  let error: string | undefined;
  try {
    for await (const entry of readSitemap(response, {
      maxBytes,
      warn: (text) => warnings.push(text),
    })) {
      entries.push(entry);
    }
  } catch (thrown) {
    error = (thrown as Error).message;
  }
  return {
    entries,
    paths: entries.map(({ url }) => url.replace("https://a.test", "")),
    warnings,
    error,
  };
}

const urlset = (...locs: string[]) =>
  `<urlset>${locs.map((loc) => `<url><loc>${loc}</loc></url>`).join("\n")}</urlset>`;
const [ONE, TWO] = ["https://a.test/1?a=1&amp;b=2", "https://a.test/café"];
const XML = urlset(ONE, TWO);
const TEXT = "https://a.test/1?a=1&b=2\nhttps://a.test/café";
const DECLARATION = '<?xml version="1.0" encoding="UTF-8"?>';

test.each<[string, string | Buffer]>([
  ["plain", XML],
  ["gzip", gzipSync(XML)],
  ["double gzip", gzipSync(gzipSync(XML))],
  ["gzip with padding after it", Buffer.concat([gzipSync(XML), Buffer.from("\n<!-- cached -->")])],
  ["gzip with zeros after it", Buffer.concat([gzipSync(XML), Buffer.alloc(10_000)])],
  ["gzip in two members", Buffer.concat([gzipSync(XML.slice(0, 30)), gzipSync(XML.slice(30))])],
  ["a BOM", `\uFEFF${DECLARATION}${XML}`],
  ["blank lines first", `\r\n\n  ${DECLARATION}${XML}`],
  ["a script's warning first", `Warning: x<br><b>on line 3</b>${DECLARATION}${XML}`],
  ["CDATA and spaces", urlset("\n <![CDATA[ https://a.test/1?a=1&b=2 ]]>\u00A0", TWO)],
  [
    "a bare ampersand and a character reference",
    urlset("https://a.test/1?a=1&b=2", "https://a.test/caf&#233;"),
  ],
  [
    "an old namespace",
    XML.replace("<urlset", '<urlset xmlns="http://www.google.com/schemas/sitemap/0.84"'),
  ],
  ["a prefix", XML.replace(/<\/?/g, "$&sm:")],
  ["upper case", XML.replace(/<\/?\w+/g, (tag) => tag.toUpperCase())],
  ["images", XML.replaceAll("<loc>", "<image:loc>/i</image:loc><image><loc>/j</loc></image><loc>")],
  ["unclosed entries", XML.replaceAll("</url>", "")],
  ["a commented entry", XML.replace("<url>", "<!-- <url><loc>/old</loc></url> --><url>")],
  ["addresses that are not absolute", urlset("../1?a=1&amp;b=2", "a.test/café")],
  ["UTF-16", Buffer.from(`\uFEFF${XML}`, "utf16le")],
  ["UTF-16 with no BOM", Buffer.from(XML, "utf16le").swap16()],
  ["windows-1252 that claims to be UTF-8", Buffer.from(DECLARATION + XML, "latin1")],
  ["UTF-8 that claims to be Latin-1", DECLARATION.replace("UTF-8", "ISO-8859-1") + XML],
  ["text", TEXT],
  ["untidy text", `\uFEFF# pages\r\n\r\n ${TEXT.replace("\n", "\t2030\r")} \r\n`],
  ["gzipped text", gzipSync(TEXT)],
  [
    "RSS",
    `<rss><channel><link>/</link><image><url>/i</url></image><item><guid>/g</guid><link>${ONE}</link></item>
     <item><guid>${TWO}</guid></item></channel></rss>`,
  ],
  [
    "Atom",
    `<feed><link href="/"/><entry><link rel="edit" href="/e"/><link href="${ONE}"/></entry>
     <entry><source><link href="/s"/></source><link rel="alternate" href="${TWO}"/></entry></feed>`,
  ],
])("%s gives the same pages", async (_, content) => {
  expect(await read(content)).toMatchObject({
    paths: ["/1?a=1&b=2", "/caf%C3%A9"],
    warnings: [],
    error: undefined,
  });
});

test("a declared legacy encoding counts, however late its first use", async () => {
  const xml = `<?xml version="1.0" encoding="gbk"?>${" ".repeat(100_000)}${urlset("/\xD6\xD0")}`;
  expect((await read(Buffer.from(xml, "latin1"))).paths).toEqual(["/%E4%B8%AD"]);
});

test("entries have their details", async () => {
  const { entries } =
    await read(`<urlset><url><lastmod> 2030-01-02 </lastmod><loc>/a</loc><priority>0.5</priority>
    <changefreq>daily</changefreq><xhtml:link rel="alternate" hreflang="de" href="/de"/></url>
    <sitemap><loc>/s</loc></sitemap></urlset>`);
  expect(entries).toEqual([
    {
      kind: "page",
      url: "https://a.test/a",
      lastmod: "2030-01-02",
      changefreq: "daily",
      priority: "0.5",
      alternates: ["https://a.test/de"],
    },
    { kind: "sitemap", url: "https://a.test/s", alternates: [] },
  ]);
  const feeds = [
    "<rss><item><link>/a</link><pubDate>then</pubDate></item></rss>",
    '<feed><entry><link href="/a"/><published>first</published><updated>then</updated></entry></feed>',
  ];
  for (const feed of feeds) expect((await read(feed)).entries[0]!.lastmod).toBe("then");
});

test("a chunk may end anywhere", async () => {
  for (const content of [XML, TEXT]) {
    for (let kept = 1; kept < content.length; kept++) {
      const { paths } = await read(" ".repeat(65_536 - kept) + content);
      expect(paths).toEqual(["/1?a=1&b=2", "/caf%C3%A9"]);
    }
  }
});

describe("faults", () => {
  test("a file that is cut short says so, and never gives half an address", async () => {
    const xml = urlset("https://a.test/one", "<![CDATA[https://a.test/two]]>");
    for (let length = 1; length < xml.length - 1; length++) {
      const { paths, error } = await read(xml.slice(0, length));
      expect(["/one", "/two"].slice(0, paths.length)).toEqual(paths);
      expect(paths.length).toBeGreaterThanOrEqual(xml.slice(0, length).split("</loc>").length - 1);
      expect(error).toContain("cut short");
    }
  });

  test("a list that ends in part of its own origin is cut short", async () => {
    for (const last of ["h", "https://", "https://a.te"]) {
      const { paths, error } = await read(`https://a.test/1\n${last}`);
      expect([paths, error]).toEqual([["/1"], expect.stringContaining("cut short")]);
    }
    expect((await read("https://a.test/10\nhttps://a.test/1")).error).toBeUndefined();
  });

  test("damaged gzip gives what it can, and then fails", async () => {
    const { paths, error } = await read(gzipSync(gzipSync(XML)).subarray(0, -8));
    expect(error).toContain("gzip is damaged");
    expect(paths).toHaveLength(2);
  });

  test("a large gzip that is cut, or fails its checksum, gives all that is before the fault", async () => {
    const paths = Array.from({ length: 5000 }, (_, n) => `/${(n * 7919) ** 2}`);
    const file = gzipSync(paths.map((path) => `https://a.test${path}\n`).join(""));
    const error = expect.stringContaining("gzip is damaged");
    const badChecksum = Buffer.from(file).fill(0, file.length - 8, file.length - 4);
    expect(await read(badChecksum)).toMatchObject({ paths, error });
    const half = await read(file.subarray(0, file.length / 2));
    expect(half).toMatchObject({ paths: paths.slice(0, half.paths.length), error });
    expect(half.paths.length).toBeGreaterThan(2000);
  });

  test("a large gzip loses and repeats nothing, whatever comes after it", async () => {
    const paths = Array.from({ length: 5000 }, (_, n) => `/${(n * 7919) ** 2}`);
    const junk = Buffer.from("junk");
    const once = Buffer.concat([gzipSync(urlset(...paths)), junk]);
    for (const file of [once, Buffer.concat([gzipSync(once), junk])]) {
      expect(await read(file)).toMatchObject({ paths, warnings: [], error: undefined });
    }
  });

  test("entries with no URL are counted", async () => {
    const { paths, warnings } = await read(urlset("null", "", "ftp://a.test/f", "/a"));
    expect(paths).toEqual(["/a"]);
    expect(warnings).toEqual([
      'Entries left out for want of an http(s) URL: 3. The first is "null".',
    ]);
  });

  test.each([
    "<!doctype html><p>Not found<a href=/>Home</a>",
    "Not found",
    '{"error":"not.found"}',
    "Forbidden.",
  ])("%j is not a sitemap", async (body) => {
    expect((await read(body)).error).toContain("not a sitemap");
  });

  test("an empty sitemap is no error", async () => {
    expect(await read("<urlset/>")).toMatchObject({ paths: [], warnings: [], error: undefined });
    expect(await read("\n")).toMatchObject({
      warnings: ["The sitemap is empty."],
      error: undefined,
    });
  });

  test("size and depth have limits", async () => {
    const bomb = gzipSync(gzipSync(Buffer.alloc(5e6, " ")));
    expect((await read(bomb, { maxBytes: 1e6 })).error).toContain("maxResponseSize");
    expect((await read(`<urlset>${"<a>".repeat(1e5)}`)).error).toContain("deep");
  });

  test("any soup gives only http(s) URLs, or a named fault", async () => {
    const pieces =
      "<urlset> <feed> <rss> <url> </url> <loc> </loc> <item> <link> <![CDATA[ ]]> <!-- < & /a http: ftp://a \n".split(
        " ",
      );
    const soup = fc.string({ unit: fc.constantFrom(...pieces), maxLength: 20 });
    const safe = fc.asyncProperty(soup, async (text) => {
      const { entries, error = "not a sitemap" } = await read(text);
      expect(error).toMatch(/not a sitemap|cut short/);
      for (const { url } of entries) expect(url).toMatch(/^https?:\/\//);
    });
    await fc.assert(safe, { seed: 1, numRuns: 1000 });
  });
});

test.each([
  ["/caf&eacute;", "/caf%C3%A9"],
  ["/?a=1&amp;eacute;&copy=2&#38;b", "/?a=1&eacute;&copy=2&b"],
  ["<![CDATA[/?a&eacute;&amp;]]>&lt;", "/?a&eacute;&amp;%3C"],
])("the entities of %s are decoded once", async (loc, path) => {
  expect((await read(urlset(loc))).paths).toEqual([path]);
});

test("an entity may straddle two chunks", async () => {
  const padding = " ".repeat(64 * 1024 - "<urlset><url><loc>/&ea".length);
  const { paths } = await read(`<urlset>${padding}<url><loc>/&eacute;</loc></url></urlset>`);
  expect(paths).toEqual(["/%C3%A9"]);
});

test("xml:base applies to its own element and those inside it", async () => {
  const { paths } = await read(`<feed xml:base="../blog/">
    <entry xml:base="2020/"><link href="one"/></entry><entry><link href="?p=2&amp;q"/></entry>
    <entry xml:base="https://b.test/x/"><link xml:base="y/" href="three"/></entry></feed>`);
  expect(paths).toEqual(["/blog/2020/one", "/blog/?p=2&q", "https://b.test/x/y/three"]);
});
