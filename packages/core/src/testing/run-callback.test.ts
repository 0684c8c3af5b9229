import { expect, test } from "vitest";
import { type Response, Spider } from "../index.js";
import { runCallback } from "../testing.js";

class Shop extends Spider {
  override startUrls = ["https://a.test/shop/"];

  override *parse(response: Response) {
    yield* response.followAll("a", { callback: this.parseProduct, meta: { from: "list" } });
    yield response.follow(response.css(".missing"));
  }

  async parseProduct(response: Response) {
    const stock = await this.fetch(response.urljoin("stock"));
    return { name: response.css("h1").text(), ...stock.json(), ...response.meta };
  }

  parseLogin() {
    this.log.warn("Logged out");
    this.cookieJar().set("id=7; Path=/", "https://a.test/");
    this.stop();
    return this.cookieJar().get("https://a.test/");
  }

  *parseBadly() {
    yield "text";
  }
}

test("one page's request leads to the next callback", async () => {
  const spider = new Shop();
  const list = await runCallback(spider, { body: "<a href=1>" });
  expect(list).toMatchObject({
    items: [],
    requests: [{ url: "https://a.test/shop/1", callback: "parseProduct" }],
  });

  const { items } = await runCallback(spider, {
    request: list.requests[0],
    body: Buffer.from("<meta charset=gbk><h1>\xD6\xD0", "latin1"),
    fetches: { "https://a.test/shop/stock": { body: '{"left":3}' } },
  });
  expect(items).toEqual([{ name: "中", left: 3, from: "list" }]);
});

test("the spider has a log, cookies and stop()", async () => {
  const spider = new Shop();
  const result = await runCallback(spider, { callback: spider.parseLogin });
  expect(result).toEqual({
    items: [{ id: "7" }],
    requests: [],
    logs: ["Logged out"],
    stopped: true,
  });
});

test("this.fetch fails as in a crawl, and never reaches the network", async () => {
  const page = { callback: "parseProduct" };
  await expect(runCallback(new Shop(), page)).rejects.toThrow(
    'fetches: { "https://a.test/shop/stock"',
  );
  const fetches = { "https://a.test/shop/stock": { status: 404 } };
  await expect(runCallback(new Shop(), { ...page, fetches })).rejects.toMatchObject({
    kind: "status",
  });
});

test("mistakes that would spoil a crawl fail the test", async () => {
  await expect(runCallback(new Shop(), { callback: "parseBadly" })).rejects.toThrow(
    "yielded a string",
  );
  await expect(runCallback(new Shop(), { callback: "prase" })).rejects.toThrow("no such method");
  await expect(runCallback(new Shop(), { html: "" } as any)).rejects.toThrow('no option "html"');
  await expect(runCallback(Shop as any, {})).rejects.toThrow("not its class");
  await expect(runCallback(Object.assign(new Shop(), { download_delay: 1 }), {})).rejects.toThrow(
    "downloadDelay",
  );
});
