import type { Figure } from "../figure.js";
import type { Report } from "../long-runs/crawler.js";
import { runCrawler } from "../long-runs/run-crawler.js";
import { generatedPage, startShop } from "../long-runs/shop.js";
import { scratchFolder } from "../scratch-folder.js";

/** How long a job with a million pending requests takes from a new process to its first page. */
export default async function stateRestart(): Promise<Figure[]> {
  const site = await startShop({ bodies: [generatedPage(1)], linksPerPage: 1000, size: Infinity });
  const folder = scratchFolder();
  const crawl = (maxPages: number): Promise<Report> => {
    const options = { output: "items.jsonl", state: "state", settings: { maxPages } };
    return runCrawler({ url: site.url("/p/0"), options }, folder);
  };

  const { stats } = await crawl(1001);
  site.visits.length = 0;
  const restartedAtMs = performance.now();
  await crawl(1);
  await site.close();
  const first = site.visits.find(({ path }) => path.startsWith("/p/"))!;
  return [
    { name: "pending requests", value: stats.pendingRequestsCount, atLeast: 1_000_000 },
    {
      name: "restart to first page",
      value: first.startMs - restartedAtMs,
      unit: "ms",
      atMost: 2000,
    },
  ];
}
