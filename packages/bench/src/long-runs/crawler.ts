import { type CrawlStats, type Response, type RunOptions, Spider, type Yields } from "@crawl/core";

export interface Order {
  url: string;
  options: RunOptions;
  /** Collect garbage and measure memory each time that this many more pages have been parsed. */
  sampleEvery?: number;
}

export interface Report {
  stats: CrawlStats;
  samples: NodeJS.MemoryUsage[];
}

const { url, options, sampleEvery = Infinity }: Order = JSON.parse(process.argv[2]!);
const samples: NodeJS.MemoryUsage[] = [];
let pages = 0;

class ShopSpider extends Spider {
  override startUrls = [url];
  override autoThrottle = false;
  override concurrentRequests = 32;

  override *parse(response: Response): Yields {
    const title = response.css("title::text").get();
    const headings = response.css("h2::text").getAll();
    yield { url: response.url, title, headings };
    yield* response.followAll("a[data-child]");
    if (++pages % sampleEvery !== 0) return;
    gc!();
    samples.push(process.memoryUsage());
  }
}

const { stats, error } = await new ShopSpider().start({ logLevel: "warn", ...options });
if (error) throw error;
process.send!({ stats, samples } satisfies Report, () => process.disconnect());
