import { mkdirSync, writeFileSync } from "node:fs";
import { basename, dirname, extname } from "node:path";
import { SetupError } from "@crawl/core";
import type { Command } from "commander";
import { parseUrl } from "../flags/url.js";
import { printNotice } from "../terminal/messages.js";

const EXAMPLES = `
Examples:
  crawl new books https://example.com/catalogue/
  crawl new spiders/news example.com`;

export function addNewCommand(program: Command): void {
  program
    .command("new")
    .description("write a polite spider to start from")
    .argument("<name>", "its name, or a path; the file is NAME.ts")
    .argument("[url]", "where it starts (default: https://example.com/)", parseUrl)
    .addHelpText("after", EXAMPLES)
    .action((name: string, url = new URL("https://example.com/")) => create(name, url));
}

function create(path: string, url: URL): void {
  if (path.includes("://") || /^\.[cm]?js$/.test(extname(path))) {
    throw new SetupError("The name comes first, and the file is TypeScript: crawl new NAME [URL]");
  }
  const file = path.endsWith(".ts") ? path : `${path}.ts`;
  const source = template(basename(file).slice(0, -".ts".length), url);
  try {
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(file, source, { flag: "wx" });
  } catch (cause) {
    const { code, syscall } = cause as NodeJS.ErrnoException;
    const exists = code === "EEXIST" && syscall === "open";
    const problem = exists ? `${file} exists already` : `Cannot write ${file} (${code})`;
    throw new SetupError(`${problem}. Choose another name.`, { cause });
  }
  const quoted = /^[\w./-]+$/.test(file) ? file : JSON.stringify(file);
  printNotice(`Wrote ${file}. Run it with:\n  npx --no crawl run ${quoted} -o items.jsonl`);
}

function classNameFor(name: string): string {
  const words = name.match(/\p{ID_Continue}+/gu)?.flatMap((word) => word.split("_")) ?? [];
  const joined = words.map((word) => word.replace(/^./u, (first) => first.toUpperCase())).join("");
  if (!joined)
    throw new SetupError("A spider's name needs a letter or a digit, as in: crawl new books");
  const stem = joined.replace(/Spider$/, "");
  return /^\p{ID_Start}/u.test(stem) ? `${stem}Spider` : `My${stem}Spider`;
}

function template(name: string, url: URL): string {
  // robots.txt is read for this name, and a header holds only ASCII.
  const agent = `${name.match(/[a-z\d]+/gi)?.join("-") ?? "my"}-crawler/0.1`;
  return `import { type Response, Spider } from "@crawl/core";

export default class ${classNameFor(name)} extends Spider {
  override name = ${JSON.stringify(name)};
  override startUrls = [${JSON.stringify(url.href)}];
  override allowedDomains = [${JSON.stringify(url.hostname.replace(/^www\.(?=.+\.)/, ""))}];

  // Add how a site's owner can reach you, as in "${agent} (+mailto:you@example.com)".
  override userAgent = "${agent}";

  override downloadDelay = 1; // Seconds between two requests to one domain.
  override concurrentRequestsPerDomain = 2;
  override maxPages = 10; // Remove this once the items look right.

  override async *parse(response: Response) {
    yield { url: response.url, title: response.css("title::text").get() };
    // links() leaves out videos, images, archives and the like.
    yield* response.followAll(response.links({ skipNofollow: "page" }));
  }
}
`;
}
