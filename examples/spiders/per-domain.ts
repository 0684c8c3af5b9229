// Two sites at once, and never more than two requests in flight to either.
//   npx --no crawl run examples/spiders/per-domain.ts -o pages.jsonl
import { type Response, Spider } from "@crawl/core";
import { startDemo } from "crawl-demo";

const demo = await startDemo(); // Stands in for the web.

export default class PerDomain extends Spider {
  name = "per-domain";
  startUrls = [demo.url("books"), demo.url("news")];
  concurrentRequests = 16;
  concurrentRequestsPerDomain = 2;

  async *parse(response: Response) {
    yield { url: response.url, title: response.css("title::text").get() };
    yield* response.followAll("a");
  }
}
