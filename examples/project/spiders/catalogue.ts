import type { Response } from "@crawl/core";
import { DemoSpider } from "./demo-spider.js";

export default class Catalogue extends DemoSpider {
  name = "catalogue";
  startUrls = [this.homeOf("books")];

  *parse(response: Response) {
    yield { url: response.url, titles: response.css("a.book::text").getAll() };
    yield* response.followAll("a.next");
  }
}
