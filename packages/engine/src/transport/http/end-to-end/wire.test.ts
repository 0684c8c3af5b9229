import { brotliCompressSync, deflateRawSync, gzipSync } from "node:zlib";
import { Request } from "@crawl/core";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { certify, HOSTS } from "../testing/certificates.helper.js";
import { eventually } from "../testing/client.helper.js";
import { crawl, page, Reader } from "../testing/crawl.helper.js";
import { serveProxy } from "../testing/proxies.helper.js";
import {
  answer,
  closedUrl,
  cutShort,
  endless,
  type Handler,
  inTurn,
  PROTOCOLS,
  routes,
  serve,
  serveRaw,
} from "../testing/servers.helper.js";
import type { Http2ServerRequest } from "node:http2";

const titled = (title: string) => `<title>${title}</title>`;

describe.each(PROTOCOLS)("a crawl over %s", (protocol) => {
  async function serveAll(table: Record<string, Handler>) {
    const site = await serve(protocol, routes(table));
    return { ...site, urls: Object.keys(table).map((path) => site.url(path)) };
  }

  test("reads odd answers, and leaves no socket open", async () => {
    const site = await serveAll({
      "/br": answer(brotliCompressSync(titled("br")), { "content-encoding": "br" }),
      "/raw": answer(deflateRawSync(titled("raw")), { "content-encoding": "deflate" }),
      "/false": answer(titled("false"), { "content-encoding": "gzip" }),
      "/none": answer(titled("none"), { "content-encoding": "none" }),
      "/wordy": answer(titled("wordy"), { "content-security-policy": "a".repeat(35_000) }),
    });
    const { titles, stats } = await crawl(site.urls);
    expect(titles).toEqual(["br", "false", "none", "raw", "wordy"]);
    expect(stats.requestsCount).toBe(5);
    await eventually(site.openSockets).toBe(0);
  });

  test("retries a body that is cut short, and gives only the whole one", async () => {
    const site = await serveAll({
      "/a": inTurn(cutShort(titled("cut")), page("a")),
      "/b": inTurn(
        answer(gzipSync(titled("cut")).subarray(0, 20), { "content-encoding": "gzip" }),
        page("b"),
      ),
    });
    expect((await crawl(site.urls)).titles).toEqual(["a", "b"]);
  });

  test("spends one request on each endless, huge or unwanted body", async () => {
    const site = await serveAll({
      "/fast": endless("x".repeat(65_536)),
      "/bomb": answer(gzipSync(Buffer.alloc(1 << 20)), { "content-encoding": "gzip" }),
      "/radio": endless("x", { "content-type": "audio/mpeg" }),
      "/ok": page("ok"),
    });
    const { titles, kinds, stats } = await crawl(site.urls, {
      maxResponseSize: 100_000,
      acceptTypes: ["text/*"],
    });
    expect([titles, kinds]).toEqual([["ok"], ["tooLarge", "tooLarge"]]);
    expect(stats).toMatchObject({
      requestsCount: 4,
      skipped: { acceptTypes: 1 },
      failures: { tooLarge: 2 },
    });
  });

  test("times out a body that drips, and frees its slot", async () => {
    const site = await serve(protocol, routes({ "/drip": endless(" "), "/ok": page("ok") }));
    const drip = new Request(site.url("/drip"), { timeout: "150ms", retry: false, priority: 1 });
    const { titles, kinds } = await crawl([drip, site.url("/ok")], {
      concurrentRequests: 1,
      maxAttempts: 1,
    });
    expect([titles, kinds]).toEqual([["ok"], ["timeout"]]);
  });

  test.each([
    ["GET", ["a", "b"], 3],
    ["POST", ["a"], 2],
  ])(
    "sends a %s again after a stale connection only if that is safe",
    async (method, expected, sends) => {
      const drop = () => site.sockets.forEach((socket) => socket.destroy());
      const site: Awaited<ReturnType<typeof serve>> = await serve(
        protocol,
        inTurn(page("a"), drop, page("b")),
      );
      const seeds = [site.url("/a"), new Request(site.url("/b"), { method })];
      const { titles, stats } = await crawl(seeds, { concurrentRequests: 1 });
      expect(titles).toEqual(expected);
      expect(site.requests).toHaveLength(sends);
      expect(stats).toMatchObject({ requestsCount: sends, retriesCount: 0 });
    },
  );
});

test("HTTP/2 keeps to the limit per domain, and a GOAWAY every five streams loses nothing", async () => {
  let inFlight = 0;
  let peak = 0;
  const site = await serve("HTTP/2", (request, response) => {
    const { id, session } = (request as unknown as Http2ServerRequest).stream;
    if (id! > 9) return;
    if (id === 9) session!.goaway(0, 9);
    peak = Math.max(peak, ++inFlight);
    setTimeout(() => (inFlight--, page(request.url!)(request, response)), 5);
  });
  const paths = Array.from({ length: 20 }, (_, index) => `/${index}`);
  const { titles, stats } = await crawl(
    paths.map((path) => site.url(path)),
    { concurrentRequestsPerDomain: 4 },
  );
  expect(titles).toEqual(paths.toSorted());
  expect(peak).toBeLessThanOrEqual(4);
  expect(stats.retriesCount).toBe(0);
});

test("a body that nobody reads, on a connection that closes, costs only its own request", async () => {
  const unread = (status: number, headers = {}) =>
    answer("x".repeat(65_536), { connection: "close", ...headers }, status);
  const table = {
    "/moved": unread(302, { location: "/ok" }),
    "/gone": unread(404),
    "/image": unread(200, { "content-type": "image/png" }),
  };
  const site = await serve("HTTP/1.1", routes({ ...table, "/ok": page("ok") }));
  const seeds = Object.keys(table).map((path) => site.url(path));
  const { titles, kinds } = await crawl(seeds, {
    acceptTypes: ["text/html"],
    concurrentRequests: 1,
  });
  expect([titles, kinds]).toEqual([["ok"], ["status"]]);
  await eventually(site.openSockets).toBe(0);
});

test("the only slot is freed for a callback's own fetch, and after a callback or errback throws", async () => {
  const site = await serve(
    "HTTP/1.1",
    routes({ "/a": page("a"), "/b": page("b"), "/inner": answer("inner") }),
  );
  class Clumsy extends Reader {
    override async *parse(): any {
      yield { title: (await this.fetch(site.url("/inner"))).text };
      throw new Error("In the callback");
    }
    override onError() {
      throw new Error("In the errback");
    }
  }
  const spider = new Clumsy(["/a", "/gone", "/b"].map((path) => site.url(path)));
  const { titles, reason } = await crawl(spider, { concurrentRequests: 1 });
  expect([titles, reason]).toEqual([["inner", "inner"], "finished"]);
});

test("a malformed answer that a browser would read costs one request", async () => {
  const site = await serveRaw(`HTTP/1.1 200 OK\nSet-Cookie: a=\x01\n\n${titled("loose")}`);
  const { titles, stats } = await crawl([site.url()], { maxAttempts: 1 });
  expect([titles, stats.requestsCount]).toEqual([["loose"], 1]);
});

test("a bad certificate fails each request at once, also when robots.txt is the first to meet it", async () => {
  const site = await serve("TLS", page("no"), certify("Own", { hosts: HOSTS }));
  const { kinds, stats } = await crawl([site.url("/a"), site.url("/b")], { obeyRobots: true });
  expect([kinds, stats.retriesCount]).toEqual([["tls", "tls"], 0]);
  expect(site.sockets.length).toBeLessThanOrEqual(2);
});

test("each failure reaches onError and the stats under its kind", async () => {
  const site = await serve(
    "HTTP/1.1",
    routes({ "/": page("ok"), "/app": answer("", { location: "app://x" }, 302) }),
  );
  const seeds = [
    ...["/", "/gone", "/app", `/${"a".repeat(70_000)}`].map((path) => site.url(path)),
    (await serveRaw("SSH-2.0\r\n")).url(),
    (await serveRaw("")).url(),
    await closedUrl(),
  ];
  const { kinds, stats, reason } = await crawl(seeds, { maxAttempts: 1 });
  expect(kinds).toEqual(["badRedirect", "connection", "protocol", "refused", "status", "tooLarge"]);
  expect(stats.failures).toEqual(Object.fromEntries(kinds.map((kind) => [kind, 1])));
  expect(reason).toBe("finished");
});

test("the proxy is the request's, else the spider's, else the environment's", async () => {
  const [ofRequest, ofSpider, ofEnvironment] = await Promise.all([
    serveProxy(),
    serveProxy(),
    serveProxy(),
  ]);
  const site = await serve("HTTP/1.1", page("direct"));
  vi.stubEnv("http_proxy", ofEnvironment.url()).stubEnv("no_proxy", "other.test");
  onTestFinished(() => void vi.unstubAllEnvs());
  await crawl([site.url("/e")], { proxy: true });
  const own = [ofRequest.url(), false as const].map(
    (proxy, index) => new Request(site.url(`/${index}`), { proxy }),
  );
  await crawl([site.url("/s"), ...own], { proxy: ofSpider.url() });
  expect([ofEnvironment, ofSpider, ofRequest, site].map((each) => each.paths())).toEqual([
    [site.url("/e")],
    [site.url("/s")],
    [site.url("/0")],
    ["/1"],
  ]);
});
