import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { type Handler, startCrawl, startSite, tempFolder } from "crawl-testkit";
import type { TestContext } from "vitest";

/** Each page is titled with its path, and `/` links to `/a` and `/b`. */
const threePages: Handler = ({ url }, response) => {
  const links = url === "/" ? '<a href="/a">A</a> <a href="/b">B</a>' : "";
  response.statusCode = ["/", "/a", "/b"].includes(url!) ? 200 : 404;
  response.setHeader("content-type", "text/html").end(`<title>${url}</title>${links}`);
};

export const PARSE = `async *parse(response) {
    yield { title: response.css("title::text").get() };
    yield* response.followAll("a");
  }`;

/** A spider's source. Its members begin on line 4. */
export function spider(members = PARSE) {
  return `import { Spider } from "@crawl/core";
export default class Shop extends Spider {
  startUrls = ["SITE/"];
  ${members}
}`;
}

/** A user's folder, outside the checkout, and a site. `SITE` in a file stands for its origin. */
export async function project(
  { onTestFinished }: TestContext,
  files: Record<string, string>,
  handle = threePages,
) {
  const site = await startSite(handle);
  onTestFinished(() => site.close());
  const cwd = join(tempFolder(onTestFinished), "my #1 café");
  mkdirSync(cwd);
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(cwd, name)), { recursive: true });
    writeFileSync(join(cwd, name), text.replaceAll("SITE", site.url("")));
  }
  return {
    site,
    cwd,
    start: (...args: string[]) => startCrawl(args, { cwd }),
    crawl: (...args: string[]) => startCrawl(args, { cwd }).ended,
    read: (name: string) => readFileSync(join(cwd, name), "utf8"),
  };
}

export function jsonLines(text: string) {
  return text.split("\n").flatMap((line) => (line.startsWith("{") ? [JSON.parse(line)] : []));
}
