import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Request } from "@crawl/core";
import { findProgram, freePort, tempFolder } from "crawl-testkit";
import { expect, onTestFinished, test, vi } from "vitest";
import { start } from "../../crawl/library.js";
import { spiderWith } from "../../crawl/simulate.helper.js";
import { savedCrawl } from "../../store/saved-crawl.helper.js";

const nginx = findProgram("nginx", "nginx-light");

test.skipIf(!nginx)(
  "nginx limits, then bans, then shows a maintenance sign, and no page is lost",
  async () => {
    const [folder, port] = [tempFolder(onTestFinished), await freePort()];
    const temporary = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"];
    writeFileSync(join(folder, "page.txt"), "page");
    // A file switches each wall on. `return` would answer before the limit is applied.
    writeFileSync(
      join(folder, "nginx.conf"),
      `daemon off; master_process off; pid nginx.pid; error_log error.log; events {}
    http {
      ${temporary.map((name) => `${name}_temp_path ${name};`).join(" ")}
      access_log access.log; root ${folder};
      limit_req_zone $binary_remote_addr zone=pages:1m rate=100r/s;
      server {
        listen 127.0.0.1:${port};
        location = /closed { return 200 "Back soon"; }
        location = /denied { internal; deny all; }
        location / {
          if (-f ${folder}/ban) { rewrite ^ /denied last; }
          if (-f ${folder}/maintenance) { return 302 /closed; }
          limit_req zone=pages burst=5 nodelay; try_files /page.txt =404;
          sub_filter_types text/plain; sub_filter page "page $request_uri";
        }
      }
    }`,
    );
    const server = spawn(nginx, ["-p", folder, "-c", "nginx.conf", "-e", "error.log"], {
      stdio: "ignore",
    });
    onTestFinished(() => (server.kill(), once(server, "exit")));
    await vi.waitFor(() => fetch(`http://127.0.0.1:${port}/closed`), { timeout: 20_000 });

    const startUrls = Array.from({ length: 90 }, (_, n) => `http://127.0.0.1:${port}/${n}`);
    const spider = spiderWith({
      startUrls,
      obeyRobots: false,
      concurrentRequests: 4,
      parse: ({ text }) => ({ text }),
    });
    let items = 0;
    spider.on("item", () => {
      const wall = { 20: "ban", 55: "maintenance" }[++items];
      if (!wall) return;
      writeFileSync(join(folder, wall), "");
      const isHeld = () =>
        logged.filter((line) => line.includes("Holding")).length > (wall === "ban" ? 0 : 1);
      void vi.waitUntil(isHeld, { timeout: 40_000 }).then(() => rmSync(join(folder, wall)));
    });
    const logged = [];
    const result = await start(spider, {}, { logTo: { write: (line) => logged.push(line) } });

    const statuses = readFileSync(join(folder, "access.log"), "utf8").match(
      /(?<=" )(403|302)(?= )/g,
    );
    expect(new Set(statuses)).toEqual(new Set(["403", "302"]));
    expect(new Set(result.items.map(({ text }) => text))).toEqual(
      new Set(startUrls.map((_, n) => `page /${n}`)),
    );
    expect(result.items).toHaveLength(90);
  },
  90_000,
);

test.each([
  ["--cache", ({ folder }) => [{}, { state: undefined, cache: join(folder, "cache") }]],
  ["incremental", () => [{ incremental: true }, { recrawl: true }]],
])("%s keeps none of a wall's pages", async (_what, setUp) => {
  // From the fourth page on, until the crawler has asked for one a second time.
  const seen = new Set();
  let hasLifted = false;
  const crawl = await savedCrawl(({ url }, response) => {
    response.end(seen.size >= 3 && !hasLifted ? "Fermé" : `Tea ${url}`);
    hasLifted ||= seen.has(url);
    seen.add(url);
  });
  const [fields, options] = setUp(crawl);
  const urls = Array.from({ length: 12 }, (_, n) => crawl.site.url(`/${n}`));
  const startRequests = () => urls.map((url) => new Request(url, { lastmod: "2020-01-01" }));
  const spider = {
    ...fields,
    startRequests,
    concurrentRequests: 1,
    parse: ({ text }) => ({ text }),
  };
  await crawl.run(spider, options);
  await crawl.run(spider, options);
  const texts = new Set(crawl.items().map(({ text }) => text));
  expect(urls.map((_, n) => `Tea /${n}`).filter((text) => !texts.has(text))).toEqual([]);
});

test("a job that resumes behind a maintenance page knows it at once", async () => {
  let pagesLeft = 3;
  const { run, site, items } = await savedCrawl(({ url }, response) =>
    response.end(pagesLeft-- > 0 ? `Tea ${url}` : "Fermé"),
  );
  const startUrls = Array.from({ length: 12 }, (_, n) => site.url(`/${n}`));
  const spider = { startUrls, concurrentRequests: 1, maxWait: 1, parse: ({ text }) => ({ text }) };
  expect([(await run(spider)).reason, (await run(spider)).reason]).toEqual(["stalled", "stalled"]);
  pagesLeft = Infinity;
  expect((await run(spider)).reason).toBe("finished");
  expect(items().filter(({ text }) => text.startsWith("Tea"))).toHaveLength(12);
});

const redirectingTo = (gate) => (url, response) =>
  url.startsWith(gate)
    ? response.end("One moment")
    : response.writeHead(302, { location: `${gate}?next=${url}` }).end();

/** Twelve pages, and a wall that is up from the site's `from`th request until `lift()`. */
async function walledShop(wall, from) {
  let asked = 0;
  const crawl = await savedCrawl(({ url }, response) =>
    ++asked >= from ? wall(url, response) : response.end(`Tea ${url}`),
  );
  const startUrls = Array.from({ length: 12 }, (_, n) => crawl.site.url(`/${n}`));
  const spider = { startUrls, concurrentRequests: 1, maxWait: 1, parse: ({ text }) => ({ text }) };
  return {
    run: async (more = {}) => (await crawl.run({ ...spider, ...more })).reason,
    lift: () => (from = Infinity),
    teas: () => crawl.items().filter(({ text }) => text.startsWith("Tea")).length,
  };
}

test.each([
  ["a ban", (_url, response) => response.writeHead(403).end()],
  ["one page for every URL", (_url, response) => response.end("Fermé")],
  ["a login", redirectingTo("/login")],
  ["a consent page", redirectingTo("/consent")],
])("%s that began between two runs of a pass is waited out", async (_name, wall) => {
  const shop = await walledShop(wall, 5);
  expect([await shop.run({ maxPages: 4 }), await shop.run()]).toEqual(["maxPages", "stalled"]);
  shop.lift();
  expect([await shop.run(), shop.teas()]).toEqual(["finished", 12]);
});

test("a login that expires at the last page is not taken for its answer", async () => {
  const shop = await walledShop(redirectingTo("/login"), 12);
  expect(await shop.run()).toBe("stalled");
  shop.lift();
  expect([await shop.run(), shop.teas()]).toEqual(["finished", 12]);
});
