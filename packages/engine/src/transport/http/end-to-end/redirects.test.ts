import { text } from "node:stream/consumers";
import { Request, type Response } from "@crawl/core";
import { describe, expect, test } from "vitest";
import { crawl, page, Reader } from "../testing/crawl.helper.js";
import {
  answer,
  type Handler,
  inTurn,
  PROTOCOLS,
  redirect,
  routes,
  serve,
} from "../testing/servers.helper.js";

const echoCookie: Handler = (request, response) =>
  page(request.headers.cookie ?? "none")(request, response);

describe.each(PROTOCOLS)("over %s", (protocol) => {
  const serveRoutes = (table: Record<string, Handler>) => serve(protocol, routes(table));

  test("a cookie wall that redirects to itself is passed, and a true loop is not", async () => {
    const site = await serveRoutes({
      "/wall": (request, response) =>
        (request.headers.cookie ? page("inside") : redirect("/wall", 302, { "set-cookie": "a=1" }))(
          request,
          response,
        ),
      "/a": redirect("/b"),
      "/b": redirect("/a"),
    });
    const { titles, kinds } = await crawl([site.url("/wall"), site.url("/a")]);
    expect([titles, kinds]).toEqual([["inside"], ["redirectLoop"]]);
    expect(site.paths().filter((path) => path !== "/wall")).toHaveLength(21);
  });

  test("a login that redirects to a page already seen gets that page again", async () => {
    const site = await serveRoutes({
      "/login": inTurn(page("form"), redirect("/login", 302, { "set-cookie": "id=7" }), echoCookie),
    });
    class Login extends Reader {
      override *parse(response: Response) {
        yield* super.parse(response);
        if (site.requests.length === 1) yield new Request(response.url, { form: { a: 1 } });
      }
    }
    expect((await crawl(new Login([site.url("/login")]))).titles).toEqual(["form", "id=7"]);
    expect(site.requests.map(({ method }) => method)).toEqual(["GET", "POST", "GET"]);
  });

  test("a 307 repeats the body, and a refresh and a raw UTF-8 Location are followed", async () => {
    const site = await serveRoutes({
      "/post": redirect("/echo", 307),
      "/echo": async (request, response) => page(await text(request))(request, response),
      "/old": answer('<meta http-equiv="refresh" content="0;url=/raw">'),
      "/raw": answer(Buffer.alloc(1), { location: "/caf\xc3\xa9" }, 301),
      "/caf%C3%A9": page("cafe"),
    });
    const { titles } = await crawl([
      new Request(site.url("/post"), { body: "body" }),
      site.url("/old"),
    ]);
    expect(titles).toEqual(["body", "cafe"]);
  });
});

test("a target is parsed once, whatever was retried on the way", async () => {
  const busy = answer("", {}, 500);
  const site = await serve(
    "HTTP/1.1",
    routes({
      "/t": page("t"),
      "/r": inTurn(busy, redirect("/t")),
      "/r2": redirect("/u"),
      "/u": inTurn(busy, page("u")),
    }),
  );
  expect((await crawl(["/t", "/r", "/r2"].map((path) => site.url(path)))).titles).toEqual([
    "t",
    "u",
  ]);
});

test("URLs that only look alike are all fetched, as they were written", async () => {
  const paths = [
    "/Ab",
    "/ab",
    "/a%2Fb",
    "/a/b",
    "/x%252F",
    "/x%2F",
    "/d",
    "/d/",
    "/s?b=1&a=%20&flag",
  ];
  const site = await serve("HTTP/1.1", page("page", ...paths));
  await crawl([site.url("/d")]);
  expect(site.paths().sort()).toEqual(paths.sort());
});

test("requests that differ in method, body or query are no duplicates", async () => {
  const site = await serve("HTTP/1.1", page("page"));
  const seeds = [1, 2, 3, 3].flatMap((cursor) => [
    new Request(site.url(), { json: { cursor } }),
    new Request(site.url(), { query: { cursor } }),
  ]);
  expect((await crawl(seeds)).titles).toHaveLength(6);
});

test.each(["a.localhost", "a.localhost:8000", "https://a.localhost"])(
  "no hop or link escapes allowedDomains: %s",
  async (allowed) => {
    const other = await serve("HTTP/1.1", page("other"));
    const site = await serve(
      "HTTP/1.1",
      routes({
        "/": page("home", "/go", "/refresh", other.url("/", "nota.localhost")),
        "/go": redirect(other.url("/", "b.localhost")),
        "/refresh": answer("", { refresh: `0;url=${other.url("/", "c.localhost")}` }),
      }),
    );
    const { titles, stats } = await crawl([site.url("/", "a.localhost")], {
      allowedDomains: [allowed],
    });
    expect([titles, stats.skipped.offsite, other.sockets]).toEqual([["home"], 3, []]);
  },
);

test("a hop obeys the robots.txt of its own origin", async () => {
  const other = await serve("HTTP/1.1", answer("User-agent: *\nDisallow: /private"));
  const site = await serve("HTTP/1.1", routes({ "/go": redirect(other.url("/private")) }));
  await crawl([site.url("/go")], { obeyRobots: true });
  expect(other.paths()).toEqual(["/robots.txt"]);
});

describe("cookies", () => {
  const serveLogin = (...lines: string[]) =>
    serve(
      "HTTP/1.1",
      routes({ "/in": redirect("/echo", 302, { "set-cookie": lines }), "/echo": echoCookie }),
    );

  test("work on localhost with a port, and bad ones do no harm", async () => {
    const site = await serveLogin("a=1; Domain=localhost", "b=2; Domain=co.uk", "=", ";;", "lone");
    expect((await crawl([site.url("/in", "localhost")])).titles).toEqual(["a=1; lone"]);
  });

  test("that are set by hand are merged with the jar's, and the site can renew them", async () => {
    const site = await serveLogin("a=1", "b=2");
    const seed = new Request(site.url("/in"), { headers: { Cookie: "b=mine; c=3" } });
    expect((await crawl([seed])).titles).toEqual(["c=3; a=1; b=2"]);
  });

  test("can be turned off", async () => {
    const site = await serveLogin("a=1");
    expect((await crawl([site.url("/in")], { cookies: false })).titles).toEqual(["none"]);
  });

  test("stay in their named jars, which the spider can set and read", async () => {
    const site = await serveLogin("seen=1");
    let read;
    class Accounts extends Reader {
      override onStart() {
        for (const name of ["ann", "bob"]) this.cookieJar(name).set(`user=${name}`, site.url());
      }
      override onClose() {
        read = [this.cookieJar("ann").get(site.url()), this.cookieJar().get(site.url())];
      }
    }
    const seeds = ["ann", "bob", false as const].map(
      (cookieJar) => new Request(site.url("/in"), { cookieJar, dontFilter: true }),
    );
    expect((await crawl(new Accounts(seeds))).titles).toEqual([
      "none",
      "user=ann; seen=1",
      "user=bob; seen=1",
    ]);
    expect(read).toEqual([{ user: "ann", seen: "1" }, {}]);
  });
});
