import { Spider } from "@crawl/core";

/** Code that the spiders share. It is abstract, so it is not run. */
export abstract class DemoSpider extends Spider {
  homeOf(site: string): string {
    return `http://${site}.localhost:${this.args.port ?? 8900}/`;
  }
}
