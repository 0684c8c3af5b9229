// Something to watch: four sites at four speeds, one of which has a limit that it does not publish.
//   npx --no crawl run examples/spiders/uneven.ts -O pages.jsonl --report report.html
import { type Response, Spider } from "@crawl/core";
import { startDemo } from "crawl-demo";

const demo = await startDemo(); // Stands in for the web.

export default class Uneven extends Spider {
  name = "uneven";
  startUrls = [demo.url("auctions"), demo.url("calendar"), demo.url("news"), demo.url("weather")];
  downloadDelay = "125ms";
  domains = { "calendar.localhost": { downloadDelay: "500ms", maxPages: 60 } };

  async *parse(response: Response) {
    yield {
      url: response.url,
      title: response.css("title::text").get(),
      price: response.css(".price::text").get(),
    };
    yield* response.followAll("a");
  }
}
