import { readdirSync, readFileSync } from "node:fs";
import { connect } from "node:net";
import { join } from "node:path";
import { Request, type Response, type RunOptions } from "@crawl/core";
import { tempFolder } from "crawl-testkit";
import { describe, expect, onTestFinished, test } from "vitest";
import { start } from "../../../crawl/library.js";
import { createHttpTransport } from "../http-transport.js";
import { crawl, page, Reader } from "../testing/crawl.helper.js";
import { serveProxy } from "../testing/proxies.helper.js";
import {
  answer,
  closedUrl,
  type Handler,
  redirect,
  routes,
  serve,
} from "../testing/servers.helper.js";

describe("private addresses", () => {
  // Addresses here are only labels: the connector notes each, and dials the test's own server.
  const PUBLIC = "203.0.113.7";
  const ADDRESSES: Record<string, string> = { "public.test": PUBLIC, "inner.test": "10.0.0.7" };

  async function crawlWith(
    table: Record<string, Handler>,
    spider: Reader,
    settings: RunOptions["settings"] = {},
  ) {
    const site = await serve("HTTP/1.1", routes({ "/inside": page("inside"), ...table }));
    const dialed = new Set<string>();
    const transport = createHttpTransport({
      http2: true,
      ca: [],
      resolver: async (host) => [ADDRESSES[host]!],
      connector: (address) => (dialed.add(address), connect(site.port, "127.0.0.1")),
    });
    const options = { logLevel: "silent", settings: { obeyRobots: true, ...settings } };
    const { items } = await start(spider, options, { transport });
    const titles: string[] = items.map(({ title }) => title);
    return {
      titles: titles.sort(),
      dialed: [...dialed],
      kinds: spider.errors.map(({ kind }) => kind),
      paths: site.paths(),
    };
  }

  const LURES = {
    "/": page("home", "http://inner.test/inside", "http://192.168.0.7/inside", "/go", "/refresh"),
    "/go": redirect("http://localhost/inside"),
    "/refresh": answer("", { refresh: "0;url=http://[fd00::7]/inside" }),
    "/robots.txt": answer(""),
  };

  test("are out of a public page's reach, by link, name, redirect or refresh", async () => {
    const { titles, dialed, kinds } = await crawlWith(LURES, new Reader(["http://public.test/"]));
    expect([titles, dialed, kinds]).toEqual([["home"], [PUBLIC], Array(4).fill("privateAddress")]);
  });

  test("are out of reach of a public robots.txt that redirects", async () => {
    const table = { "/robots.txt": redirect("http://inner.test/inside") };
    expect((await crawlWith(table, new Reader(["http://public.test/"]))).dialed).toEqual([PUBLIC]);
  });

  test("are out of reach of a URL that a callback reads off a public page", async () => {
    class Credulous extends Reader {
      override async *parse(response: Response): any {
        yield new Request(response.text);
        await this.fetch(response.text).catch((error) => this.onError(error));
      }
    }
    const { dialed, kinds } = await crawlWith(
      { "/": answer("http://inner.test/inside") },
      new Credulous(["http://public.test/"]),
    );
    expect([dialed, kinds]).toEqual([[PUBLIC], ["privateAddress", "privateAddress"]]);
  });

  test("can be allowed", async () => {
    const { titles } = await crawlWith(LURES, new Reader(["http://public.test/"]), {
      allowPrivateAddresses: true,
    });
    expect(titles).toEqual(["home", ...Array(4).fill("inside")]);
  });

  test("are open to the user's own start URLs, and to their links", async () => {
    expect((await crawlWith(LURES, new Reader(["http://inner.test/"]))).kinds).toEqual([]);
  });

  test("that the user starts at are neither opened to a public page nor closed by it", async () => {
    const table = { "/": page("home", "http://inner.test/inside"), "/own": page("own") };
    class Both extends Reader {
      override async *startRequests(): any {
        yield "http://public.test/";
        await expect.poll(() => this.errors.length, { timeout: 15_000 }).toBe(1);
        yield "http://inner.test/own";
      }
    }
    const { titles, paths } = await crawlWith(table, new Both([]));
    expect(titles).toEqual(["home", "own"]);
    expect(paths).not.toContain("/inside");
  });
});

describe("credentials", () => {
  const SECRET = "hunter2";
  const headers = { Authorization: `Bearer ${SECRET}`, Cookie: `a=${SECRET}`, "X-Api-Key": SECRET };
  const secretsIn = ({ requests }: Awaited<ReturnType<typeof serve>>) =>
    requests.map(({ url, rawHeaders }) => [url, rawHeaders.join().split(SECRET).length - 1]);

  test("of a request do not follow a redirect to another port, while the jar's cookies do", async () => {
    const other = await serve("HTTP/1.1", page("other"));
    const site = await serve(
      "HTTP/1.1",
      routes({
        "/": redirect("/next"),
        "/next": redirect(other.url(), 307, { "set-cookie": "jar=1" }),
      }),
    );
    await crawl([new Request(site.url(), { headers })]);
    expect([secretsIn(site), secretsIn(other)]).toEqual([
      [
        ["/", 3],
        ["/next", 3],
      ],
      [["/", 0]],
    ]);
    expect(other.requests[0]!.headers.cookie).toBe("jar=1");
  });

  test.each(["link", "redirect"])(
    "of the spider stay at home when a %s leads away, and are there on return",
    async (way) => {
      const site = await serve("HTTP/1.1", (request, response) => {
        const leave = way === "link" ? page("home", other.url("/a")) : redirect(other.url("/a"));
        routes({ "/": leave, "/back": page("back") })(request, response);
      });
      const other: typeof site = await serve(
        "HTTP/1.1",
        routes({ "/a": page("a", "/b"), "/b": page("b", site.url("/back")) }),
      );
      await crawl([site.url()], { headers: { ...headers, From: "me" }, obeyRobots: true });
      expect(secretsIn(site)).toEqual([
        ["/robots.txt", 3],
        ["/", 3],
        ["/back", 3],
      ]);
      expect(secretsIn(other)).toEqual([
        ["/robots.txt", 0],
        ["/a", 0],
        ["/b", 0],
      ]);
      expect(other.requests.at(-1)!.headers.from).toBe("me");
    },
  );

  test("of a domain go to that domain alone", async () => {
    const other = await serve("HTTP/1.1", page("other"));
    const site = await serve("HTTP/1.1", redirect(other.url("/", "b.localhost")));
    await crawl([site.url("/", "a.localhost")], { domains: { "a.localhost": { headers } } });
    expect([secretsIn(site), secretsIn(other)]).toEqual([[["/", 3]], [["/", 0]]]);
  });

  test("in a URL do not travel in Referer", async () => {
    const other = await serve("HTTP/1.1", page("other"));
    const site = await serve("HTTP/1.1", page("home", other.url(), "/b"));
    await crawl([site.url(`/?token=${SECRET}`, `me:${SECRET}@127.0.0.1`)]);
    expect(other.requests[0]!.headers.referer).toBe(site.url());
    expect(other.requests[0]!.headers.authorization).toBeUndefined();
    expect(site.requests[1]!.headers.referer).not.toContain("me:");
  });

  test("never appear in the log, the stats or the failures file", async () => {
    const site = await serve("HTTP/1.1", (request, response) => {
      const handlers = {
        busy: answer("", {}, 500),
        loop: redirect(request.url!),
        gone: answer("", {}, 404),
        page: page("ok"),
      };
      handlers[request.url!.slice(1, 5) as "busy"](request, response);
    });
    const withSecrets = (url: string) =>
      `${url.replace("//", `//me:${SECRET}@`)}?api_key=${SECRET}`;
    const proxy = (await serveProxy({ login: "other" })).url("", `me:${SECRET}@127.0.0.1`);
    class Careless extends Reader {
      override *parse(response: Response): Generator<object> {
        yield new Request(response.url, { callback: "missing" });
        yield response.json();
      }
    }
    const spider = new Careless([
      ...["/busy", "/loop", "/gone", "/page"].map((path) => withSecrets(site.url(path))),
      withSecrets(await closedUrl()),
      withSecrets("ftp://a.test/"),
      new Request(site.url("/proxied"), { proxy }),
    ]);
    const folder = tempFolder(onTestFinished);
    const [logFile, stats, failures] = ["log", "stats", "failures"].map((name) =>
      join(folder, name),
    );
    const { kinds } = await crawl(
      spider,
      { headers, maxAttempts: 2 },
      { logLevel: "trace", logFile, stats, failures },
    );
    expect(kinds).toEqual(expect.arrayContaining(["proxy", "redirectLoop", "refused", "status"]));
    for (const name of readdirSync(folder)) {
      const lines = readFileSync(join(folder, name), "utf8").split("\n");
      expect(lines.length).toBeGreaterThan(4);
      expect(
        lines.filter((line) => line.includes(SECRET)),
        name,
      ).toEqual([]);
    }
  });
});
