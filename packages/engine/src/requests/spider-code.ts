import { createHash } from "node:crypto";
import { existsSync, readFileSync, realpathSync, statSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { CrawlSpider, SitemapSpider, Spider } from "@crawl/core";
import { configOf } from "@crawl/core/internal";

const OUR_CLASSES: readonly unknown[] = [Spider, CrawlSpider, SitemapSpider];
const RELATIVE_IMPORT = /\b(?:from|import|require)\s*\(?\s*["'](\.{1,2}\/[^"']*)["']/g;
const ENDINGS = ["", ".ts", ".js", "/index.ts", "/index.js"];

/**
 * A digest of the spider's classes, its file, its config, and all that those import by relative paths.
 * No path goes into it, so a project can move, and a farm's workers agree.
 */
export function digestOfCode(spider: Spider, file: string | undefined): string {
  const digest = createHash("sha256");
  for (
    let kind = spider.constructor;
    !OUR_CLASSES.includes(kind);
    kind = Object.getPrototypeOf(kind)
  ) {
    digest.update(String(kind));
  }
  for (const source of [file, configOf(spider)?.file].flatMap(sourcesFrom)) digest.update(source);
  return digest.digest("base64url");
}

function sourcesFrom(entry: string | undefined): string[] {
  const files = new Set(entry === undefined ? [] : fileAt(entry));
  const sources: string[] = [];
  for (const file of files) {
    const source = readFileSync(file, "utf8");
    sources.push(source);
    for (const [, path] of source.matchAll(RELATIVE_IMPORT))
      for (const imported of fileAt(resolve(dirname(file), path!))) files.add(imported);
  }
  return sources;
}

/** The file that an import stands for, if there is one. TypeScript's `./a.js` may be `./a.ts`. */
function fileAt(path: string): string[] {
  const candidates = [...ENDINGS.map((ending) => path + ending), path.replace(/js$/, "ts")];
  const found = candidates.find((each) => existsSync(each) && statSync(each).isFile());
  return found === undefined ? [] : [realpathSync(found)];
}
