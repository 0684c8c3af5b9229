import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { startCrawl } from "crawl-testkit";
import type { Figure } from "../figure.js";
import { scratchFolder } from "../scratch-folder.js";
import { generatedPage, type Shop, startShop } from "../long-runs/shop.js";
import { median } from "../median.js";
import { realPages } from "../real-pages.js";

const PAGES = 4000;
const HOPS = 2000;
const TINY = [Buffer.from("<title>A tiny page</title>")];

const SPIDER = `
import { type Response, Spider } from "@crawl/core";

export default class Shop extends Spider {
  startUrls = [this.args.url];
  concurrentRequests = 32;

  async *parse(response: Response) {
    yield { title: response.css("title::text").get(), headings: response.css("h2::text").getAll() };
    yield* response.followAll("a[href]");
  }
}`;

/** `crawl run` as the server sees it, with default throttles. Set `CRAWL_PAGES` for real pages. */
export default async function command(): Promise<Figure[]> {
  const real = realPages();
  const bodies = (real ?? [generatedPage(300)]).map(withLocalLinks);
  const chain = { bodies: TINY, linksPerPage: 1, size: HOPS + 1 };
  const startUp = await medianOf(9, { ...chain, size: 1 }, "firstRequestMs");
  const hopMs = (await medianOf(3, chain, "spanMs")) / HOPS;
  const savedHopMs = (await medianOf(3, chain, "spanMs", "--state=job")) / HOPS;
  const pagesMs = await medianOf(3, { bodies, linksPerPage: 10, size: PAGES }, "spanMs");
  return [
    { name: "from launch to the first request", value: startUp, unit: "ms", atMost: 500 },
    { name: "a hop in a chain of next-page links", value: hopMs, unit: "ms", atMost: 2 },
    { name: "the same with --state", value: savedHopMs, unit: "ms" },
    {
      name: `${real ? "real" : "generated"} pages`,
      value: (1000 * PAGES) / pagesMs,
      unit: "pages/s",
    },
  ];
}

/** Points every link at one of the shop's first pages, so that following them all stays at home. */
function withLocalLinks(page: Buffer): Buffer {
  let count = 0;
  const local = (): string => `href="/p/${1 + (count++ % 100)}/a-product-name-of-ordinary-length"`;
  const html = page.toString("latin1").replace(/<base\b[^>]*>|<meta\b[^>]*refresh[^>]*>/gi, "");
  return Buffer.from(html.replace(/\bhref\s*=\s*("[^"]*"|'[^']*'|[^\s>]+)/gi, local), "latin1");
}

interface Times {
  firstRequestMs: number;
  spanMs: number;
}

async function medianOf(
  runs: number,
  shop: Shop,
  time: keyof Times,
  ...flags: string[]
): Promise<number> {
  const times = [];
  while (times.length < runs) times.push((await crawl(shop, flags))[time]);
  return median(times);
}

async function crawl(shop: Shop, flags: string[]): Promise<Times> {
  const cwd = scratchFolder();
  const site = await startShop(shop);
  writeFileSync(join(cwd, "shop.ts"), SPIDER);
  const run = ["run", "shop.ts", "-o", "items.jsonl"];
  const target = ["-a", `url=${site.url("/p/0")}`, "-s", "allowedDomains=127.0.0.1"];
  const launchedAtMs = performance.now();
  const { code, stderr } = await startCrawl([...run, ...target, ...flags], { cwd }).ended;
  await site.close();

  const [robots, ...pages] = site.visits;
  if (code !== 0 || pages.length !== shop.size)
    throw new Error(`It read ${pages.length} pages.\n${stderr}`);
  return {
    firstRequestMs: robots!.startMs - launchedAtMs,
    spanMs: pages.at(-1)!.startMs - pages[0]!.startMs,
  };
}
