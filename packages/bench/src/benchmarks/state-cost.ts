import type { Figure } from "../figure.js";
import { runCrawler } from "../long-runs/run-crawler.js";
import { generatedPage, startShop } from "../long-runs/shop.js";
import { realPages } from "../real-pages.js";

const PAGES = 3000;
const ROUNDS = 3;

/** What `--state` costs in throughput. Set `CRAWL_PAGES` to a folder of real pages. */
export default async function stateCost(): Promise<Figure[]> {
  const real = realPages();
  const bodies = real ?? [generatedPage(300)];
  const site = await startShop({ bodies, linksPerPage: 10, size: PAGES });
  async function pagesPerSecond(state: string | undefined): Promise<number> {
    const options = { output: "items.jsonl", state };
    const { stats } = await runCrawler({ url: site.url("/p/0"), options });
    if (stats.itemsScraped !== PAGES)
      throw new Error(`Only ${stats.itemsScraped} pages were read.`);
    return PAGES / stats.elapsedSeconds;
  }

  // In turns, and the best of each, since other work on the machine can only slow a round.
  let [plain, saved] = [0, 0];
  for (let round = 0; round < ROUNDS; round++) {
    plain = Math.max(plain, await pagesPerSecond(undefined));
    saved = Math.max(saved, await pagesPerSecond("state"));
  }
  await site.close();
  const kind = real ? "real" : "generated";
  return [
    { name: `${kind} pages, in memory`, value: plain, unit: "pages/s" },
    { name: `${kind} pages, with --state`, value: saved, unit: "pages/s" },
    { name: "throughput lost", value: 100 * (1 - saved / plain), unit: "%", atMost: 20 },
  ];
}
