// Three sites, each held by a limit of its own. While one waits, the others work.
//   npx --no crawl run examples/spiders/mixed-limits.ts -o pages.jsonl
import { type Response, Spider } from "@crawl/core";
import { startDemo } from "crawl-demo";

const demo = await startDemo(); // Stands in for the web.

export default class MixedLimits extends Spider {
  name = "mixed-limits";
  startUrls = [demo.url("books"), demo.url("news"), demo.url("weather")];
  concurrentRequests = 8;
  concurrentRequestsPerDomain = 2;
  // Books keeps to this delay. Weather's robots.txt asks for a longer one, and gets it.
  downloadDelay = "200ms";
  domains = {
    "news.localhost": {
      downloadDelay: 0,
      concurrentRequests: 3,
      rateLimit: { requests: 8, per: "1s" },
    },
  };

  async *parse(response: Response) {
    yield { url: response.url, title: response.css("title::text").get() };
    yield* response.followAll("a");
  }
}
