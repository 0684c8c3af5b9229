import { createReadStream } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import type { Figure } from "../figure.js";
import { runCrawler } from "../long-runs/run-crawler.js";
import { generatedPage, startShop } from "../long-runs/shop.js";
import { MEGABYTE } from "../memory.js";
import { scratchFolder } from "../scratch-folder.js";

const [PAGES, OFFERS] = [20_000, 50];
const ITEMS = PAGES * OFFERS;

/** `--changes` over a million items: all are added, and then a tenth are removed and the rest changed. */
export default async function changes(): Promise<Figure[]> {
  const bodies = [generatedPage(OFFERS)];
  const site = await startShop({ bodies, linksPerPage: 10, size: PAGES });
  const folder = scratchFolder();
  async function pass(number: number, expected: number): Promise<Figure[]> {
    const file = join(folder, `${number}.jsonl`);
    const settings = { itemKey: "url" };
    const options = { output: "items.jsonl", state: "job", recrawl: true, changes: file, settings };
    const order = { url: site.url("/p/0"), options, priceOfOffers: number };
    const { stats, peakBytes } = await runCrawler(order, folder);
    let lines = 0;
    for await (const _ of createInterface({ input: createReadStream(file) })) lines++;
    return [
      { name: `pass ${number}: changes`, value: lines, atLeast: expected, atMost: expected },
      { name: "  time", value: stats.elapsedSeconds, unit: "s" },
      { name: "  peak memory", value: peakBytes / MEGABYTE, unit: "MB", atMost: 300 },
    ];
  }

  const first = await pass(1, ITEMS);
  bodies[0] = generatedPage(0.9 * OFFERS);
  const second = await pass(2, ITEMS);
  await site.close();
  return [...first, ...second];
}
