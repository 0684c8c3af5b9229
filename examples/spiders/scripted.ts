// A site whose pages are built by scripts. It needs Chromium or Chrome.
//   npx --no crawl run examples/spiders/scripted.ts -o teas.jsonl
import type { Page } from "@crawl/browser";
import { Request, type Response, Spider } from "@crawl/core";
import { startDemo } from "crawl-demo";

const demo = await startDemo(); // Stands in for the web.

export default class Scripted extends Spider {
  name = "scripted";
  rendering = { waitFor: ".price" }; // For each request that does not say otherwise.
  downloadDelay = 0.1; // It holds for the pages' scripts and API calls too.
  concurrentRequests = 2;

  *startRequests() {
    yield new Request(demo.url("teas"), { render: { act: this.showAll } });
  }

  async showAll(page: Page) {
    await page.click("text=Show all");
  }

  *parse(response: Response) {
    yield* response.followAll("a.card", { callback: this.parseTea });
  }

  *parseTea(response: Response) {
    yield {
      id: response.fetched[0]?.json().id, // From the answer that the page got from its API.
      name: response.css("h1::text").get(),
      price: response.css(".price::text").get(),
    };
  }
}
