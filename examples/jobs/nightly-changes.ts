// The articles that have changed since last night. With `npm run demo` running:
//   npx --no crawl run examples/jobs/nightly-changes.ts --state wiki --recrawl -O changed.jsonl
// The first night gives all 1,000, and the next none. To change 100 of them:
//   curl -X POST http://wiki.localhost:8900/edit
import { type Response, SitemapSpider } from "@crawl/core";

export default class NightlyChanges extends SitemapSpider {
  name = "nightly-changes";
  sitemapUrls = [`http://wiki.localhost:${this.args.port ?? 8900}/sitemap-index.xml`];
  incremental = true; // A page whose date in the sitemap is the same as last night's is not fetched.

  *parse(response: Response) {
    yield {
      url: response.url,
      title: response.css("h1::text").get(),
      revision: Number(response.css(".revision::text").get()),
    };
  }
}
