// One site, with a pause between requests.
//   npx --no crawl run examples/spiders/polite.ts -o books.jsonl
import { type Response, Spider } from "@crawl/core";
import { startDemo } from "crawl-demo";

const demo = await startDemo(); // Stands in for the web.

export default class Polite extends Spider {
  name = "polite";
  startUrls = [demo.url("books")];
  downloadDelay = 0.25; // Seconds; "250ms" works too.
  concurrentRequests = 8;
  concurrentRequestsPerDomain = 2;

  async *parse(response: Response) {
    yield* response.followAll("a.book", { callback: this.parseBook });
    yield* response.followAll("a.next");
  }

  async *parseBook(response: Response) {
    yield {
      title: response.css("h1::text").get(),
      price: response.css(".price::text").get(),
    };
  }
}
