import { type Response, Spider, type Yields } from "@crawl/core";

export interface HostsReport {
  pages: number;
  seconds: number;
  peakRssBytes: number;
  /** After a collection, every thousand pages. */
  heapBytes: number[];
}

const [port, hosts] = process.argv.slice(2).map(Number) as [number, number];
const heapBytes: number[] = [];
let pages = 0;

class HostsSpider extends Spider {
  override proxy = false as const;

  override *startRequests(): Generator<string> {
    for (let host = 0; host < hosts; host++) yield `http://host${host}.localhost:${port}/`;
  }

  override *parse(response: Response): Yields {
    yield { title: response.css("title::text").get() };
    if (++pages % 1000 !== 0) return;
    gc!();
    heapBytes.push(process.memoryUsage().heapUsed);
  }
}

const { stats, error } = await new HostsSpider().start({ logLevel: "warn", output: "items.jsonl" });
if (error) throw error;
const peakRssBytes = process.resourceUsage().maxRSS * 1024;
const report: HostsReport = { pages, seconds: stats.elapsedSeconds, peakRssBytes, heapBytes };
process.send!(report, () => process.disconnect());
