import { readFileSync } from "node:fs";
import { join } from "node:path";
import { type Request, type Response, SitemapSpider } from "@crawl/core";
import { runCallback } from "@crawl/core/testing";
import type { Outcome } from "../data-set.js";
import { readJson } from "../read-json.js";

interface Case {
  file: string;
  kind: string;
  count: number;
}

class Everything extends SitemapSpider {
  override maxAttempts = 1;

  override parse(): void {}

  /** A file that is cut short fails, and is judged by the entries that it gave before that. */
  override async *parseSitemap(response: Response): AsyncGenerator<Request | undefined> {
    try {
      yield* super.parseSitemap(response);
    } catch (error) {
      if (!String(error).includes("is cut short")) throw error;
    }
  }
}

export default async function check(dataFolder: string): Promise<Outcome> {
  const cases = readJson<Case[]>(dataFolder, "sitemaps/expected.json");
  const disagreements = [];
  for (const { file, kind, count } of cases) {
    const body = readFileSync(join(dataFolder, "sitemaps", file));
    const page = { url: `http://a.test/${file}`, body, callback: "parseSitemap" };
    const { requests } = await runCallback(new Everything(), page);
    const sitemaps = requests.filter(({ callback }) => callback === "parseSitemap").length;
    if (requests.length === count && sitemaps === (kind === "index" ? count : 0)) continue;
    disagreements.push(
      `${file}: expected ${count}, got ${requests.length - sitemaps} pages and ${sitemaps} sitemaps`,
    );
  }
  return { checked: cases.length, disagreements };
}
