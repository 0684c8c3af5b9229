import type { Figure } from "../figure.js";
import { runCrawler } from "../long-runs/run-crawler.js";
import { generatedPage, startShop } from "../long-runs/shop.js";
import { bytesInUse } from "../memory.js";

const LINKS = 1000;
const PAGES_APART = 400;
const PAGES_DONE = 40_000;

/** What a URL of about 65 characters costs without `--state`, while it waits and once it is done. */
export default async function memoryPerUrl(): Promise<Figure[]> {
  const queued = await growthOver(PAGES_APART, LINKS);
  // With one link on each page, the queue stays empty and only the seen set grows.
  const done = await growthOver(PAGES_DONE, 1);
  return [
    { name: "a queued URL", value: queued / (PAGES_APART * (LINKS - 1)), unit: "bytes" },
    { name: "a finished URL", value: done / PAGES_DONE, unit: "bytes" },
  ];
}

/** How many bytes of live memory the second run of this many pages adds. */
async function growthOver(pages: number, linksPerPage: number): Promise<number> {
  const site = await startShop({ bodies: [generatedPage(1)], linksPerPage, size: Infinity });
  const { samples } = await runCrawler({
    url: site.url("/p/0"),
    options: { output: "items.jsonl", settings: { maxPages: 2 * pages } },
    sampleEvery: pages,
  });
  await site.close();
  const [before, after] = samples.map(bytesInUse);
  return after! - before!;
}
