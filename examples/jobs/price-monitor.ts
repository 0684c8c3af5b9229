// Keeps a table of prices, and says what has changed since last night. With `npm run demo` running:
//   npx --no crawl run examples/jobs/price-monitor.ts --state prices --recrawl -o prices.sqlite --changes changes.jsonl
// The first night adds every book. To mark one down, withdraw one and bring one out:
//   curl -X POST http://books.localhost:8900/restock
import { type Response, Spider } from "@crawl/core";

export default class PriceMonitor extends Spider {
  name = "price-monitor";
  startUrls = [`http://books.localhost:${this.args.port ?? 8900}/`];
  itemKey = "url"; // A book keeps its one row, and is known again the next night.

  *parse(response: Response) {
    yield* response.followAll("a.book", { callback: this.parseBook });
    yield* response.followAll("a.next");
  }

  *parseBook(response: Response) {
    yield {
      url: response.url,
      title: response.css("h1").text(),
      price: Number(response.css(".price").text().replace("£", "")),
    };
  }
}
