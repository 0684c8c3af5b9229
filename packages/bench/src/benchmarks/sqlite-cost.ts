import type { Figure } from "../figure.js";
import { runCrawler } from "../long-runs/run-crawler.js";
import { generatedPage, startShop } from "../long-runs/shop.js";
import { realPages } from "../real-pages.js";

const PAGES = 3000;
const ROUNDS = 3;

/** What SQLite costs in throughput, against JSON Lines. Set `CRAWL_PAGES` to a folder of real pages. */
export default async function sqliteCost(): Promise<Figure[]> {
  const real = realPages();
  const site = await startShop({
    bodies: real ?? [generatedPage(300)],
    linksPerPage: 10,
    size: PAGES,
  });
  async function pagesPerSecond(output: string, state: string | undefined): Promise<number> {
    const { stats } = await runCrawler({ url: site.url("/p/0"), options: { output, state } });
    if (stats.itemsScraped !== PAGES)
      throw new Error(`Only ${stats.itemsScraped} pages were read.`);
    return PAGES / stats.elapsedSeconds;
  }

  const figures: Figure[] = [];
  for (const state of [undefined, "state"]) {
    // In turns, and the best of each, since other work on the machine can only slow a round.
    let [lines, sqlite] = [0, 0];
    for (let round = 0; round < ROUNDS; round++) {
      lines = Math.max(lines, await pagesPerSecond("items.jsonl", state));
      sqlite = Math.max(sqlite, await pagesPerSecond("items.sqlite", state));
    }
    const name = `${real ? "real" : "generated"} pages${state ? " with --state" : ""}`;
    figures.push(
      { name: `${name}, to JSON Lines`, value: lines, unit: "pages/s" },
      { name: `${name}, to SQLite`, value: sqlite, unit: "pages/s" },
      {
        name: `${name}, throughput lost`,
        value: 100 * (1 - sqlite / lines),
        unit: "%",
        atMost: 15,
      },
    );
  }
  await site.close();
  return figures;
}
