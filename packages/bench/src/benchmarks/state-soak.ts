import type { Figure } from "../figure.js";
import { runCrawler } from "../long-runs/run-crawler.js";
import { generatedPage, startShop } from "../long-runs/shop.js";
import { bytesInUse, MEGABYTE } from "../memory.js";

const PAGES = 200_000;
const SAMPLES = 20;

/** Whether memory stays flat over a long saved crawl, whose frontier grows all the while. */
export default async function stateSoak(): Promise<Figure[]> {
  const site = await startShop({ bodies: [generatedPage(10)], linksPerPage: 3, size: Infinity });
  const { stats, samples } = await runCrawler({
    url: site.url("/p/0"),
    options: { output: "items.jsonl", state: "state", settings: { maxPages: PAGES } },
    sampleEvery: PAGES / SAMPLES,
  });
  await site.close();

  // The first quarter is left out: caches fill and code is compiled.
  const growth = (megabytes: number[]): number =>
    Math.max(...megabytes.slice(-SAMPLES / 4)) -
    Math.max(...megabytes.slice(SAMPLES / 4, SAMPLES / 2));
  const live = samples.map((sample) => bytesInUse(sample) / MEGABYTE);
  const resident = samples.map(({ rss }) => rss / MEGABYTE);
  return [
    { name: "pages", value: stats.pagesCount, atLeast: PAGES },
    { name: "live memory at the end", value: live.at(-1)!, unit: "MB" },
    { name: "  its growth, second quarter to fourth", value: growth(live), unit: "MB", atMost: 3 },
    { name: "resident memory at the end", value: resident.at(-1)!, unit: "MB" },
    {
      name: "  its growth, second quarter to fourth",
      value: growth(resident),
      unit: "MB",
      atMost: 30,
    },
  ];
}
