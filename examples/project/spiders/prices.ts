import type { Response } from "@crawl/core";
import { DemoSpider } from "./demo-spider.js";

export default class Prices extends DemoSpider {
  name = "prices";
  startUrls = [this.homeOf("books")];
  // It runs after the project's pipeline.
  pipelines = [(book: { price: string }) => ({ ...book, price: Number(book.price.slice(1)) })];

  *parse(response: Response) {
    yield* response.followAll("a.book", { callback: this.parseBook });
    yield* response.followAll("a.next");
  }

  *parseBook(response: Response) {
    yield { title: response.css("h1").text(), price: response.css(".price").text() };
  }
}
