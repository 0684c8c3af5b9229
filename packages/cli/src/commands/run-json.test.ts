import { text } from "node:stream/consumers";
import { expect, test } from "vitest";
import { jsonLines, project, spider } from "../project.helper.js";

const ID = "1790000000000000003";
const ASKS_FOR_JSON = expect.stringMatching(/^application\/json/);

test.concurrent("an id goes from an API to a body and an item, and JSON is asked for", async (t) => {
  const members = `*parse(response) {
      if (response.url.endsWith("/done")) return yield response.meta;
      if (response.url.endsWith("/")) return yield response.follow("/get", { accept: "json" });
      yield response.follow("/post", { json: response.json(), meta: response.json() });
    }`;
  const bodies: string[] = [];
  const files = { "shop.ts": spider(members) };
  const { crawl, site } = await project(t, files, async (request, response) => {
    if (request.url !== "/post") return void response.end(`{"id":${ID}}`);
    bodies.push(await text(request));
    response.writeHead(303, { location: "/done" }).end();
  });
  const { stdout } = await crawl("run", "shop.ts", "--state", "job");
  expect([...bodies, stdout]).toEqual([`{"id":${ID}}`, `{"id":"${ID}"}\n`]);
  expect(site.visits.slice(1).map(({ path, headers }) => [path, headers.accept])).toEqual([
    ["/", expect.stringMatching(/^text\/html/)],
    ["/get", ASKS_FOR_JSON],
    ["/post", ASKS_FOR_JSON],
    ["/done", ASKS_FOR_JSON],
  ]);
});

test.concurrent("the spider's own Accept stays, and broken JSON-LD is logged", async (t) => {
  const members = `headers = { accept: "application/vnd.api+json" };
    async parse(response) {
      response.jsonLd();
      (await this.fetch(response.follow("/post", { json: {} }))).jsonLd();
    }`;
  const { crawl, site } = await project(t, { "shop.ts": spider(members) }, (_request, response) => {
    response.setHeader("content-type", "text/html");
    response.end('<script type="application/ld+json">{oops}</script>');
  });
  const { stderr } = await crawl("run", "shop.ts");
  const warnings = jsonLines(stderr).filter(({ msg }) => msg?.includes("JSON-LD"));
  expect(warnings.map(({ url }) => url)).toEqual([site.url("/"), site.url("/post")]);
  expect(site.visits.at(-1)!.headers.accept).toBe("application/vnd.api+json");
});
