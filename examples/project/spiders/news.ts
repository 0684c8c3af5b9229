import type { Response } from "@crawl/core";
import { DemoSpider } from "./demo-spider.js";

export default class News extends DemoSpider {
  name = "news";
  startUrls = [this.homeOf("news")];
  concurrentRequestsPerDomain = 8; // A field outranks the project's setting.

  *parse(response: Response) {
    yield* response.followAll("a.story", { callback: this.parseStory });
  }

  *parseStory(response: Response) {
    yield { headline: response.css("h1").text(), text: response.css("article").text() };
  }
}
