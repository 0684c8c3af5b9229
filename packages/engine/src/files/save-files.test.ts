import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { CrawlSpider, type Middleware, Request, Response, Spider } from "@crawl/core";
import { describe, expect, test } from "vitest";
import { page } from "../transport/http/testing/crawl.helper.js";
import {
  answer,
  type Handler,
  inTurn,
  redirect,
  routes,
  serve,
} from "../transport/http/testing/servers.helper.js";
import { bytesOf, disk, file, Saver, sha256 } from "./file-site.helper.js";

const [OLD, NEW] = [bytesOf("old", 5000), bytesOf("new", 5000)];
const LOGIN = answer("<!doctype html><title>Log in</title>");

/** Fetches all the requests at once, from `onStart`. */
class Fetcher extends Saver {
  results: any[] = [];

  constructor(readonly wanted: Request[]) {
    super([]);
  }

  override async onStart() {
    const fetching = this.wanted.map((request) =>
      this.fetch(request).then(
        ({ file: saved }) => saved,
        ({ response }) => response?.status,
      ),
    );
    this.results = await Promise.all(fetching);
  }
}

describe("within a pass", () => {
  test("many who want one URL at once share one request, be it a file, a redirect or a 404", async () => {
    const site = await serve(
      "HTTP/1.1",
      routes({ "/a": file(OLD), "/b": redirect("/c"), "/c": file(NEW) }),
    );
    const { run, request, digests } = disk();
    const spider = new Fetcher(
      ["/a", "/b", "/gone"].flatMap((path) => [1, 2, 3].map(() => request(site.url(path)))),
    );
    await run(spider);
    expect(site.paths().sort()).toEqual(["/a", "/b", "/c", "/gone"]);
    const expected = [sha256(OLD), sha256(NEW), 404].flatMap((each) => [each, each, each]);
    expect(spider.results.map((result) => result.sha256 ?? result)).toEqual(expected);
    expect(digests()).toEqual([sha256(OLD), sha256(NEW)]);
  });

  test("a second place gets a copy, and a page of the same URL is no duplicate", async () => {
    const site = await serve("HTTP/1.1", page("Tea"));
    const { run, request, root } = disk();
    const { items } = await run([
      request(site.url()),
      request(site.url(), { saveTo: `${root}/tea.html` }),
      new Request(site.url()),
    ]);
    expect([items.length, site.requests.length]).toEqual([3, 2]);
    expect(readFileSync(`${root}/tea.html`, "utf8")).toBe("<title>Tea</title>");
  });

  test("two URLs that redirect to one place each get their file", async () => {
    const site = await serve(
      "HTTP/1.1",
      routes({ "/a": redirect("/c"), "/b": redirect("/c"), "/c": file(OLD) }),
    );
    const { run, request, names } = disk();
    await run([request(site.url("/a")), request(site.url("/b"))]);
    expect(names().map((name) => name[0])).toEqual(["a", "b"]);
  });

  test("two crawls that want one file at once both get it whole", async () => {
    const large = bytesOf("large", 3 << 20);
    const site = await serve("HTTP/1.1", file(large));
    const { run, digests } = disk();
    const runs = await Promise.all([run(site.url("/a.bin")), run(site.url("/a.bin"))]);
    expect(runs.map(({ items, stats }) => [items[0].sha256, stats.retriesCount])).toEqual(
      Array(2).fill([sha256(large), 0]),
    );
    expect(digests()).toEqual([sha256(large)]);
  });

  test("a second URL for one path fails, and does not replace the first", async () => {
    const site = await serve("HTTP/1.1", routes({ "/a": file(OLD), "/b": file(NEW) }));
    const { run, request, root } = disk();
    const { items, errors } = await run(
      ["/a", "/b"].map((path) => request(site.url(path), { saveTo: `${root}/files` })),
    );
    expect(errors).toMatchObject([{ message: expect.stringContaining("end saveTo with a slash") }]);
    expect(items).toMatchObject([{ sha256: sha256(readFileSync(`${root}/files`)) }]);
  });

  test("there is no callback unless one is named, and a rule can save", async () => {
    const site = await serve(
      "HTTP/1.1",
      routes({ "/": page("Home", "/a.pdf"), "/a.pdf": file(OLD) }),
    );
    const { saveTo, digests, run } = disk();
    expect((await run([new Request(site.url("/a.pdf"), { saveTo, render: true })])).items).toEqual(
      [],
    );
    rmSync(saveTo, { recursive: true });
    class Ruled extends CrawlSpider {
      startUrls = [site.url()];
      rules = [{ restrictCss: "a", saveTo }];
    }
    await new Ruled().start({ logLevel: "silent" });
    expect(digests()).toEqual([sha256(OLD)]);
  });
});

test("a job with pending files resumes, though its spider has no parse()", async () => {
  const site = await serve("HTTP/1.1", file(OLD));
  const { saveTo, nightly, names } = disk();
  class Bare extends Spider {
    startRequests = () => ["/a", "/b"].map((path) => new Request(site.url(path), { saveTo }));
  }
  for (const count of [1, 2]) {
    await new Bare().start({ ...nightly, logLevel: "silent", settings: { maxPages: 1 } });
    expect(names()).toHaveLength(count);
  }
});

describe("in the next pass", () => {
  test.each([{ etag: 'W/"1"' }, { "last-modified": "Tue, 01 Jan 2019 00:00:00 GMT" }])(
    "a file with %o is asked for conditionally, while it is on disk as it was",
    async (headers: any) => {
      const site = await serve("HTTP/1.1", file(OLD, { headers }));
      const { run, nightly, digests } = disk();
      const night = () => run(site.url("/a.pdf"), nightly);
      const [first, second] = [await night(), await night()];
      expect([second.items, second.stats.responseStatusCount]).toEqual([first.items, { 304: 1 }]);
      writeFileSync(first.items[0].path, NEW);
      expect((await night()).stats.responseStatusCount).toEqual({ 200: 1 });
      expect(digests()).toEqual([sha256(OLD)]);
    },
  );

  test("a bad night leaves the good file, and a changed one takes its name", async () => {
    const nights: Handler[] = [
      file(OLD, { headers: { "content-type": "image/png" } }),
      LOGIN,
      answer("", {}, 202),
      answer("Gone", {}, 404),
      file(NEW, { headers: { "content-type": "image/jpeg" } }),
    ];
    const site = await serve("HTTP/1.1", inTurn(...nights));
    const { run, nightly, names, digests } = disk();
    const seen = [];
    for (const _ of nights)
      seen.push([...(await run(site.url("/logo"), nightly)).kinds, ...digests()]);
    const old = sha256(OLD);
    expect(seen).toEqual([
      [old],
      ["blocked", old],
      ["status", old],
      ["status", old],
      [sha256(NEW)],
    ]);
    expect(names()).toEqual([expect.stringMatching(/\.png$/)]);
  });

  test("with incremental, an unchanged file reaches no callback, and a deleted one is put back", async () => {
    const site = await serve("HTTP/1.1", inTurn(file(OLD), file(OLD), file(OLD), file(NEW)));
    const { run, request, nightly, saveTo, digests } = disk();
    const night = async () => {
      const requests = [request(site.url("/a.pdf"), { lastmod: "2019-01-01" })];
      const { items } = await run(requests, { ...nightly, settings: { incremental: true } });
      return [items.length, ...digests()];
    };
    const seen = [await night(), await night()];
    rmSync(saveTo, { recursive: true });
    seen.push(await night(), await night());
    expect(seen).toEqual([
      [1, sha256(OLD)],
      [0, sha256(OLD)],
      [0, sha256(OLD)],
      [1, sha256(NEW)],
    ]);
  });

  test("a cache replays the file from where it lies, and fetches one that is gone", async () => {
    const site = await serve("HTTP/1.1", routes({ "/a": redirect("/b"), "/b": file(OLD) }));
    const { run, root, saveTo, digests } = disk();
    const again = () => run(site.url("/a"), { cache: `${root}/cache` });
    const [first, second] = [await again(), await again()];
    expect([second.items, second.stats.cacheHits, site.requests.length]).toEqual([
      first.items,
      1,
      2,
    ]);
    rmSync(saveTo, { recursive: true });
    await again();
    expect(digests()).toEqual([sha256(OLD)]);
  });

  test("a failures file saves to the same place", async () => {
    const site = await serve(
      "HTTP/1.1",
      routes({ "/a.pdf": redirect("/b"), "/b": inTurn(answer("", {}, 404), file(OLD)) }),
    );
    const { run, root, names } = disk();
    await run(site.url("/a.pdf"), { failures: `${root}/failures.jsonl` });
    await run([], { urls: `${root}/failures.jsonl` });
    expect(names()).toEqual([expect.stringMatching(/^a-\w+\.pdf$/)]);
  });
});

describe("the steps above", () => {
  test("a middleware can log in on the way, rebuild the response, or answer by itself", async () => {
    const site = await serve(
      "HTTP/1.1",
      routes({
        "/token": answer("secret", { "content-type": "text/plain" }),
        "/a.pdf": (request, response) =>
          (request.headers.authorization === "secret" ? file(OLD) : LOGIN)(request, response),
      }),
    );
    const middleware: Middleware = async (request, next) => {
      if (request.url.endsWith("own.pdf")) return new Response(request.url, { body: NEW });
      expect((await next()).css("title").text()).toBe("Log in");
      const { text: authorization } = await next(new Request(site.url("/token")));
      const { url, body, headers } = await next(request.replace({ headers: { authorization } }));
      return new Response(url, { body, headers });
    };
    const { run, request, digests } = disk();
    await run([request(site.url("/a.pdf")), request(site.url("/own.pdf"))], {
      settings: { middleware: [middleware] },
    });
    expect(digests()).toEqual([sha256(OLD), sha256(NEW)]);
  });

  test("isBlocked judges a page in a file's place, and never the file", async () => {
    const site = await serve("HTTP/1.1", routes({ "/a": LOGIN, "/b": file(OLD) }));
    const { run, request, digests } = disk();
    const spider = Object.assign(
      new Saver([request(site.url("/b"), { priority: 1 }), request(site.url("/a"))]),
      { isBlocked: () => true },
    );
    const { kinds } = await run(spider, { settings: { maxAttempts: 1, concurrentRequests: 1 } });
    expect([kinds, digests()]).toEqual([["blocked"], [sha256(OLD)]]);
  });

  test("a page that announces the download is followed", async () => {
    const site = await serve(
      "HTTP/1.1",
      routes({
        "/a.zip": answer('<html><meta http-equiv="refresh" content="5; url=/mirror">'),
        "/mirror": file(OLD),
      }),
    );
    const { run, digests } = disk();
    await run(site.url("/a.zip"));
    expect(digests()).toEqual([sha256(OLD)]);
  });

  test("a wall's first page is not left in a file's place", async () => {
    const paths = [0, 1, 2, 3, 4, 5, 6, 7].map((n) => `/${n}`);
    const home = inTurn(page("Home", ...paths), LOGIN, page("Home"));
    let asked = 0;
    const site = await serve("HTTP/1.1", (request, response) => {
      if (request.url === "/") return (asked++, home(request, response));
      return (asked < 2 ? LOGIN : file(OLD))(request, response);
    });
    const { run, saveTo, digests } = disk();
    const parse = (response: Response) => response.followAll("a", { saveTo });
    await run(Object.assign(new Saver([site.url()]), { parse }));
    expect(digests()).toEqual(paths.map(() => sha256(OLD)));
  });

  test("a file is never a wall's test page", async () => {
    const site = await serve("HTTP/1.1", (request, response) =>
      (request.url === "/0" ? file(OLD) : answer("", {}, 403))(request, response),
    );
    const { run, request } = disk();
    await run(
      [0, 1, 2, 3, 4, 5].map((n) => request(site.url(`/${n}`))),
      { settings: { concurrentRequests: 1 } },
    );
    expect(site.paths()).toEqual(["/0", "/1", "/2", "/3", "/4", "/5"]);
  });
});

test.each([
  [{ saveTo: "" }, "a folder"],
  [{ saveTo: "files/../../up.pdf" }, '".."'],
  [{ saveTo: "files/", method: "HEAD" }, "no body"],
])("%o is refused", (options, message) => {
  expect(() => new Request("http://a.test/", options)).toThrow(message);
});
