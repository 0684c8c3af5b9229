import { type CrawlStats, type Response, type RunOptions, Spider, type Yields } from "@crawl/core";

export interface Order {
  url: string;
  options: RunOptions;
  /** Collect garbage and measure memory each time that this many more pages have been parsed. */
  sampleEvery?: number;
  /** An item for each of a page's headings, with this price, and not one for the page. */
  priceOfOffers?: number;
}

export interface Report {
  stats: CrawlStats;
  samples: NodeJS.MemoryUsage[];
  peakBytes: number;
}

const {
  url,
  options,
  sampleEvery = Infinity,
  priceOfOffers: price,
}: Order = JSON.parse(process.argv[2]!);
const samples: NodeJS.MemoryUsage[] = [];
let pages = 0;

class ShopSpider extends Spider {
  override startUrls = [url];
  override autoThrottle = false;
  override concurrentRequests = 32;

  override *parse(response: Response): Yields {
    const title = response.css("title::text").get();
    const headings = response.css("h2::text").getAll();
    if (price === undefined) yield { url: response.url, title, headings };
    else yield* headings.map((name) => ({ url: `${response.url}#${name}`, title, name, price }));
    yield* response.followAll("a[data-child]");
    if (++pages % sampleEvery !== 0) return;
    gc!();
    samples.push(process.memoryUsage());
  }
}

const { stats, error } = await new ShopSpider().start({ logLevel: "warn", ...options });
if (error) throw error;
const peakBytes = 1024 * process.resourceUsage().maxRSS;
process.send!({ stats, samples, peakBytes } satisfies Report, () => process.disconnect());
