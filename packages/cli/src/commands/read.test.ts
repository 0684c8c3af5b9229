import { expect, test } from "vitest";
import { jsonLines, project } from "../project.helper.js";
import { folderOf } from "../read/folder.js";

const LINKS = "a b/c#part old notes.txt film.mp4 /docs-old/ /shop".split(" ");
const REDIRECTS = { "/docs": "/docs/", "/docs/old": "/moved/" };

function manual({ url }, response) {
  if (url in REDIRECTS) return response.writeHead(301, { location: REDIRECTS[url] }).end();
  if (url.endsWith(".txt")) return response.setHeader("content-type", "text/plain").end("Notes");
  response.setHeader("content-type", "text/html");
  if (url === "/app") return response.end("<div id=app></div><script>go()</script>");
  const menu = LINKS.map((link) => `<a href="${link.replace(/^(?!\/)/, "/docs/")}">Menu</a>`);
  if (url === "/moved/") menu.push("<a href=/docs/from-outside>Menu</a>");
  response.end(
    `<title>Teas ${url}</title><nav>${menu.join("")}</nav><h1>Tea</h1><p>See <a href=/shop>*this*</a>.`,
  );
}

test("one page is printed as Markdown", async (context) => {
  const { site, crawl } = await project(context, {}, manual);
  const { code, stdout } = await crawl("read", site.url("/docs/a"));
  expect([code, stdout]).toEqual([0, `# Tea\n\nSee [\\*this\\*](${site.url("/shop")}).\n`]);
});

test("--follow reads the folder and below, and a saved job carries on", async (context) => {
  const asked = new Set();
  const { site, crawl, read } = await project(context, {}, (request, response) => {
    asked.add(request.url);
    manual(request, response);
  });
  const args = ["read", site.url("/docs"), "--follow", "-o", "o.jsonl", "--state", "job"];
  expect((await crawl(...args, "-s", "maxPages=1")).code).toBe(0);
  expect(jsonLines(read("o.jsonl"))).toEqual([
    { url: site.url("/docs/"), title: "Teas /docs/", markdown: expect.stringMatching(/^# Tea/) },
  ]);
  expect((await crawl(...args)).code).toBe(0);

  const paths = jsonLines(read("o.jsonl")).map(({ url }) => new URL(url).pathname);
  expect(paths.sort()).toEqual(["/docs/", "/docs/a", "/docs/b/c"]);
  const other = await crawl(...args.with(1, site.url("/shop")));
  expect(other).toMatchObject({ code: 2, stderr: expect.stringContaining("other start URLs. If") });
  const leftAlone = ["/docs/film.mp4", "/docs-old/", "/shop", "/docs/from-outside"];
  expect(leftAlone.filter((path) => asked.has(path))).toEqual([]);
});

test("a site that has turned into shells does not replace the last good mirror", async (context) => {
  let isRedesigned = false;
  const { site, crawl, read } = await project(context, {}, (request, response) =>
    manual(isRedesigned ? { url: "/app" } : request, response),
  );
  const args = ["read", site.url("/docs/"), "--follow", "-O", "o.jsonl"];
  expect((await crawl(...args)).code).toBe(0);
  const good = read("o.jsonl");
  isRedesigned = true;
  expect(await crawl(...args)).toMatchObject({
    code: 3,
    stderr: expect.stringContaining("--render"),
  });
  expect(read("o.jsonl.previous")).toBe(good);
  expect((await crawl(...args, "-s", "expect.filled.markdown=0")).code).toBe(0);
});

test("a list is read into items, and its links are not followed", async (context) => {
  const { crawl } = await project(context, { "list.txt": "SITE/docs/a\nSITE/shop" }, manual);
  const titles = jsonLines((await crawl("read", "--urls", "list.txt")).stdout).map(
    ({ title }) => title,
  );
  expect(new Set(titles)).toEqual(new Set(["Teas /docs/a", "Teas /shop"]));
});

test.for([
  { args: ["/app"], code: 1, message: "add --render" },
  { args: ["/notes.txt"], code: 1, message: "is not HTML (text/plain)" },
  { args: ["/", "--state", "job"], code: 2, message: "Add --follow" },
])("$args is refused", async ({ args: [path, ...flags], code, message }, context) => {
  const { site, crawl } = await project(context, {}, manual);
  const ended = await crawl("read", site.url(path), ...flags);
  expect(ended).toMatchObject({ code, stdout: "", stderr: expect.stringContaining(message) });
});

test.each([
  ["/docs/intro.html?from=/a/b", "/docs/intro.html", "/docs/"],
  ["/docs", "/docs", "/"],
  ["/docs", "/docs/en/intro", "/docs/"],
  ["/docs/", "/docs", "/docs/"],
  ["/docs/", "/docs/en/intro", "/docs/"],
  ["/docs/", "/manual/intro", "/manual/"],
  ["/", "/en/", "/"],
])("%s, answered at %s, stands for %s", (asked, final, folder) => {
  const [from, to] = ["http://a.test", "https://www.a.test"];
  expect(folderOf(from + asked, to + final)).toBe(to + folder);
});
