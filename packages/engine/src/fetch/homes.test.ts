import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { inspect } from "node:util";
import { Request } from "@crawl/core";
import { tempFolder } from "crawl-testkit";
import fc from "fast-check";
import { describe, expect, onTestFinished, test } from "vitest";
import { openCrawl } from "../crawl/open-crawl.js";
import { linksTo, redirectTo, simulation, spiderWith } from "../crawl/simulate.helper.js";
import { openUrlList } from "../url-list/read-url-list.js";

const HOME = "https://home.test";
const AWAY = "https://away.test";
const headers = { "x-code": "hush" };
const byText = (a, b) => a.localeCompare(b);

/** Runs a crawl on a virtual clock, and gives what went to the transport and all that was written. */
async function crawl(fields, answer) {
  let asked;
  const { clock, web, logs, extras } = simulation({ reply: () => answer(new URL(asked.url)) });
  const sent = [];
  const send = web.send.bind(web);
  web.send = (exchange) => {
    sent.push((asked = exchange));
    return send(exchange);
  };
  const folder = tempFolder(onTestFinished);
  const [failures, report] = [join(folder, "failed.jsonl"), join(folder, "report.html")];
  const spider = spiderWith({ obeyRobots: false, autoThrottle: false, ...fields });
  const run = await openCrawl(spider, { failures, report, logLevel: "debug" }, extras);
  const running = run.run();
  // The report is written on the real clock, once the last turns of this one are over.
  await clock.run(run.context.ending.decided.then(() => clock.sleep(1)));
  const { items, stats, error } = await running;
  const [failed, html] = [failures, report].map((file) => readFileSync(file, "utf8"));
  return {
    sent,
    items,
    logs,
    error,
    failures,
    failed: failed.split("\n").flatMap((line) => (line ? JSON.parse(line) : [])),
    warnings: logs.filter(({ level }) => level >= 40).map(({ msg }) => msg),
    written: JSON.stringify([logs, stats, items, failed, html, error?.stack]),
    told: sent.filter((each) => JSON.stringify(each).includes("hush")).map(({ url }) => url),
  };
}

/** The spider, given a run's failures as by `--urls`. They are read first, since that takes real time. */
async function replaying(fields, { failures }) {
  const listed = [];
  try {
    for await (const each of await openUrlList(failures)) listed.push(each);
  } catch (error) {
    expect(error.message).toContain("--retry-failed");
  }
  return { ...fields, startRequests: () => listed };
}

/** A web with these answers, by URL. Any other page is empty. */
const webOf = (answers) => (url) => answers[url.origin + url.pathname];

describe("on generated sites", () => {
  const ORIGINS = [
    HOME,
    "http://home.test",
    "https://home.test:8443",
    "https://cdn.home.test",
    AWAY,
  ];
  const PATHS = ["/", "/1", "/2", "/3", "/robots.txt"];
  const URLS = ORIGINS.flatMap((origin) => PATHS.map((path) => origin + path));
  const target = fc.oneof(fc.constantFrom(...URLS), fc.constantFrom(...PATHS));
  const answer = fc.oneof(
    { weight: 4, arbitrary: fc.array(target, { maxLength: 4 }).map((all) => linksTo(...all)) },
    {
      weight: 2,
      arbitrary: fc.tuple(target, fc.constantFrom(301, 307)).map((to) => redirectTo(...to)),
    },
    target.map((to) => ({ headers: { refresh: `0;url=${to}` } })),
    fc.constantFrom({ status: 404 }, { status: 403 }, { status: 500 }),
  );
  const sites = fc.record(Object.fromEntries(URLS.map((url) => [url, answer])));

  /** The ways in which a spider goes on from a page. */
  const WAYS = {
    follow: (_spider, page, href) => page.follow(href),
    followWithHeaders: (_spider, page, href) => page.follow(href, { headers }),
    replace: (_spider, page, href) => page.follow(href).replace({ headers }),
    build: (_spider, page, href) => new Request(page.urljoin(href)),
    fetchUrl: (spider, page, href) => fetchAndFollow(spider, page.urljoin(href)),
    fetchLink: (spider, page, href) => fetchAndFollow(spider, page.follow(href, { headers })),
  };
  const fetchAndFollow = (spider, target) =>
    spider.fetch(target).then(
      (page) => page.follow(page.css("a"), { headers }),
      () => undefined,
    );

  /** It signs what a site has redirected without a look at where that leads. */
  const sign = (request, next) => {
    const isOurs = (request.redirects[0] ?? request.url).startsWith(`${HOME}/`);
    return next(isOurs ? request.replace({ headers: { "x-signed": "hush" } }) : request);
  };

  test("a secret reaches no other origin, item, log, report or failures file", async () => {
    const reached = { away: 0, replayedAway: 0, replayedHome: 0 };
    const plan = fc.record({
      sites,
      ways: fc.array(fc.constantFrom(...Object.values(WAYS)), { minLength: 1, maxLength: 4 }),
      start: fc.constantFrom(`${HOME}/start`, "https://me:hush@home.test/start"),
      isDeclared: fc.boolean(),
      obeyRobots: fc.boolean(),
    });
    const property = fc.asyncProperty(
      plan,
      async ({ sites, ways, start, isDeclared, obeyRobots }) => {
        let step = 0;
        const starts = [start, `${HOME}/gone?next=%2Fx%3Fapi_key%3Dhush`];
        const fields = {
          ...(isDeclared ? { startUrls: starts } : { startRequests: () => starts }),
          obeyRobots,
          headers: { "x-spider": "hush" },
          middleware: [sign],
          maxWait: 60,
          maxRedirects: 4,
          async *parse(page) {
            yield {
              url: page.url,
              asked: page.request.url,
              by: page.request.redirects,
              links: page.links(),
            };
            for (const href of page.css("a::attr(href)").getAll())
              yield await ways[step++ % ways.length](this, page, href);
          },
        };
        const web = webOf({
          ...sites,
          [`${HOME}/start`]: linksTo("/1", "/2", "/3", ...ORIGINS),
          [`${HOME}/gone`]: { status: 404 },
        });
        const first = await crawl(fields, web);
        const replay = await crawl(await replaying(fields, first), () => linksTo(`${AWAY}/`));
        const isHome = ({ url }) => new URL(url).origin === HOME;
        for (const { sent, written } of [first, replay]) {
          expect(written).not.toContain("hush");
          for (const exchange of sent) {
            expect(JSON.stringify(exchange)).not.toContain("***");
            if (!isHome(exchange)) expect(JSON.stringify(exchange)).not.toContain("hush");
          }
        }
        for (const exchange of first.sent.filter(({ url }) => !url.endsWith("/robots.txt")))
          if (isHome(exchange)) expect(exchange.headers["x-spider"]).toBe("hush");
        reached.away += first.sent.filter((each) => !isHome(each)).length;
        reached.replayedAway += replay.sent.filter((each) => !isHome(each)).length;
        reached.replayedHome += replay.sent.filter((each) => each.headers["x-spider"]).length;
      },
    );
    await fc.assert(property, { seed: 1, numRuns: Number(process.env.SEEDS ?? 25) });
    expect(Math.min(...Object.values(reached))).toBeGreaterThan(0);
  }, 120_000);
});

describe("the spider's own errors", () => {
  const asked = (options) => ({ startRequests: () => [new Request(HOME, options)] });
  /** The ways in which a crawl comes to have a secret. */
  const SOURCES = {
    spider: (secret) => ({ headers: { "x-code": secret } }),
    domain: (secret) => ({ domains: { "home.test": { headers: { "x-code": secret } } } }),
    request: (secret) => asked({ headers: { authorization: `Bearer ${secret}` } }),
    basic: (secret) => asked({ headers: { authorization: `Basic ${btoa(`me:${secret}`)}` } }),
    pasted: (secret) => asked({ headers: { cookie: `lang=en; sid=${secret}` } }),
    login: (secret) => ({ startUrls: [`https://me:${encodeURIComponent(secret)}@home.test/`] }),
    proxy: (secret) => ({ proxy: `http://me:${encodeURIComponent(secret)}@proxy.test` }),
    ownProxy: (secret) => asked({ proxy: `http://me:${encodeURIComponent(secret)}@proxy.test` }),
    middleware: (secret) => ({
      middleware: [(request, next) => next(request.replace({ headers: { "x-code": secret } }))],
    }),
    fetch: (secret) => ({
      onStart() {
        return this.fetch(new Request(`${HOME}/token`, { headers: { "x-code": secret } }));
      },
    }),
    jar: (secret) => ({
      onStart() {
        this.cookieJar().set(`session=${secret}`, HOME);
      },
    }),
  };
  /** The places from which its text can come. */
  const PLACES = {
    callback: (fail) => ({ parse: fail }),
    onError: (fail) => ({ parse: (page) => page.follow("/gone"), onError: fail }),
    middleware: (fail, { middleware = [] }) => ({ middleware: [...middleware, fail] }),
    isBlocked: (fail) => ({ isBlocked: fail }),
    pipeline: (fail) => ({ pipelines: [fail] }),
    close: (fail) => ({ pipelines: [{ close: fail }] }),
    onClose: (fail) => ({ onClose: fail }),
    maxErrors: (fail) => ({ parse: fail, maxErrors: 1 }),
    schema: (_fail, _fields, message) => ({
      itemSchema: { "~standard": { version: 1, validate: () => ({ issues: [{ message }] }) } },
    }),
    log: (_fail, _fields, text) => ({
      parse() {
        this.log.warn({ text }, text);
      },
    }),
  };
  const QUOTES = [
    (secret) => secret,
    (secret) => JSON.stringify({ body: JSON.stringify([secret]) }),
    (secret) => inspect(new Map([["odd", secret]])),
    (secret) => `${HOME}/?odd=${encodeURIComponent(secret)}`,
  ];
  const THROWN = [
    (text) => new Error(text),
    (text) => new DOMException(text),
    (text) => new Error(text, { cause: new Error(`Before that: ${text}`) }),
    (text) => text,
  ];
  const web = webOf({ [`${HOME}/gone`]: { status: 404 } });

  test.each(Object.keys(PLACES))("are written without its secrets: %s", async (place) => {
    const secrets = fc.stringMatching(/^[A-Za-z\d+/_.~-]{0,9}hush\d[A-Za-z\d+/]{3,20}$/);
    const plan = fc.tuple(secrets, fc.constantFrom(...QUOTES), fc.constantFrom(...THROWN));
    for (const [seed, source] of Object.values(SOURCES).entries()) {
      const property = fc.asyncProperty(plan, async ([secret, quote, thrown]) => {
        const text = `Bad answer for ${quote(secret)}`;
        const fail = () => {
          throw thrown(text);
        };
        const fields = { startUrls: [HOME], ...source(secret) };
        const run = await crawl({ ...fields, ...PLACES[place](fail, fields, text) }, web);
        const written = run.written + inspect(run.error?.cause?.stack);
        expect(written).toMatch(/Bad answer for .*\*\*\*/);
        expect(written).not.toContain("hush");
      });
      await fc.assert(property, {
        seed: seed + place.length,
        numRuns: Number(process.env.SEEDS ?? 1),
      });
    }
  });

  test("keep their innocent text, and lose a short value only after its name", async () => {
    const ordinary = { "x-n": "1", "x-on": "true", lang: "en", "x-version": "2024-01-01" };
    const unlucky = {
      "x-api-key": "undefined",
      "x-host": "www.shop12.example",
      cookie: "q=green-tea",
    };
    const innocent =
      "1 true token, undefined on 2024-01-01: www.shop12.example/?q=green-tea&lang=en";
    function parse({ request }) {
      const sent = request.headers;
      throw new Error(
        `${innocent} ${JSON.stringify([...sent])} ${inspect(Object.fromEntries(sent))}`,
      );
    }
    const fields = { headers: { ...ordinary, ...unlucky }, ...asked({ headers }), parse };
    const { failed, logs } = await crawl(fields, web);
    const message = `Error in parse(): ${innocent} [["x-code","***"]] { 'x-code': '***' }`;
    expect([failed[0].message, logs.find(({ err }) => err).msg]).toEqual([message, message]);
  });
});

describe("the spider's headers", () => {
  const away = webOf({ [`${HOME}/`]: linksTo(`${AWAY}/link`) });

  test.each([
    ["another start request", { startRequests: () => [`${HOME}/`, `${AWAY}/`] }],
    ["an entry of domains", { domains: { "away.test": {} } }],
    [
      "a login before the crawl",
      {
        onStart() {
          return this.fetch(`${AWAY}/login`);
        },
      },
    ],
  ])("go to the origin of %s", async (_name, fields) => {
    const { told } = await crawl({ startUrls: [`${HOME}/`], headers, ...fields }, away);
    expect(told).toContain(`${AWAY}/link`);
  });

  test.each([
    [
      "a host that setLimits names",
      {
        onStart() {
          this.setLimits({ domains: { "away.test": {} } });
        },
      },
    ],
    [
      "a link among the start requests",
      {
        async startRequests() {
          return (await this.fetch(HOME)).followAll("a");
        },
      },
    ],
    [
      "a request that a middleware builds anew",
      { middleware: [({ url }, next) => next(new Request(url))] },
    ],
  ])("do not go to %s", async (_name, fields) => {
    const { told, sent } = await crawl({ startUrls: [`${HOME}/`], headers, ...fields }, away);
    expect([told, sent.at(-1).url]).toEqual([[`${HOME}/`], `${AWAY}/link`]);
  });

  test("follow their host from http to https", async () => {
    const web = webOf({ "http://home.test/": redirectTo(HOME), [`${HOME}/`]: linksTo("/1") });
    const { told } = await crawl({ startUrls: ["http://home.test/"], headers }, web);
    expect(told).toEqual(["http://home.test/", `${HOME}/`, `${HOME}/1`]);
  });
});

test("a new request keeps its own headers, and so may the links within its origin", async () => {
  const parse = (page) =>
    page.url === `${HOME}/`
      ? new Request(`${AWAY}/1`, { headers })
      : page.followAll("a", { headers });
  const web = webOf({ [`${AWAY}/1`]: linksTo("/2", "https://third.test/") });
  const { told, warnings } = await crawl({ startUrls: [HOME], parse }, web);
  expect(told).toEqual([`${AWAY}/1`, `${AWAY}/2`]);
  expect(warnings).toEqual([expect.stringMatching(/third\.test do not get: x-code.*new Request/)]);
});

test("its own headers and login follow a request from http to https, and the log tells where they stop", async () => {
  const web = webOf({
    "http://home.test/": redirectTo(HOME),
    [`${HOME}/`]: redirectTo("http://home.test/back"),
  });
  const startRequests = () => [new Request("http://me:pw@home.test/", { headers })];
  const { told, sent, warnings } = await crawl({ startRequests }, web);
  expect(told).toEqual(["http://me:pw@home.test/", "https://me:pw@home.test/"]);
  expect(sent.at(-1).url).toBe("http://home.test/back");
  expect(warnings).toEqual([expect.stringContaining("do not get: x-code")]);
});

test("what a middleware adds is left out only on a redirect to another origin", async () => {
  const middleware = [
    (request, next) => next(request.replace({ headers, query: { code: "hush" } })),
  ];
  const web = webOf({
    [`${HOME}/`]: linksTo("/out", `${AWAY}/link`),
    [`${HOME}/out`]: redirectTo(`${AWAY}/hop?page=2`),
  });
  const { told, sent } = await crawl({ startUrls: [HOME], middleware }, web);
  expect(told).toContain(`${AWAY}/link?code=hush`);
  expect(sent.map(({ url }) => url).filter((url) => !told.includes(url))).toEqual([
    `${AWAY}/hop?page=2`,
  ]);
});

test("the page that tests a wall is asked for with no more secrets than it first was", async () => {
  const pages = Array.from({ length: 20 }, (_, n) => `${AWAY}/walled/${n}`);
  const middleware = [(request, next) => next(request.replace({ headers }))];
  const web = ({ origin, pathname }) => {
    if (origin === HOME) return redirectTo(`${AWAY}/good`);
    return pathname === "/good" ? linksTo(...pages) : { status: 403 };
  };
  const fields = { startUrls: [HOME], headers: { "x-spider": "hush" }, middleware };
  const { sent, told } = await crawl(fields, web);
  expect(sent.filter(({ url }) => url === `${AWAY}/good`).length).toBeGreaterThan(1);
  expect(told).not.toContain(`${AWAY}/good`);
});

test("a link keeps its page's jar and proxy, but not a middleware's", async () => {
  const [own, lent] = ["http://own.test/", "http://lent.test/"];
  const { sent } = await crawl(
    {
      *startRequests() {
        this.cookieJar("eur").set("c=EUR", HOME);
        yield new Request(HOME, { cookieJar: "eur", proxy: own });
      },
      middleware: [
        (request, next) => next(request.depth ? request : request.replace({ proxy: lent })),
      ],
      parse: (page) => [page.follow("/1"), page.follow("/2", { cookieJar: false, proxy: false })],
      maxDepth: 1,
    },
    webOf({}),
  );
  const routes = Object.fromEntries(
    sent.map((each) => [each.url, [each.proxy, each.headers.cookie]]),
  );
  expect(routes).toEqual({
    [`${HOME}/`]: [lent, "c=EUR"],
    [`${HOME}/1`]: [own, "c=EUR"],
    [`${HOME}/2`]: [false, undefined],
  });
});

test("a login in a URL lasts, though no URL that the spider sees has it", async () => {
  async function* parse(page) {
    yield { url: page.url, link: page.urljoin("/x") };
    if (page.request.depth > 0) return;
    await this.fetch(page.urljoin("/fetched"));
    yield* [page.follow(`${HOME}/link`), new Request(page.urljoin("/built")), page.follow(AWAY)];
  }
  const { told, written } = await crawl(
    { startUrls: ["https://me:hush@home.test/"], parse },
    webOf({}),
  );
  const paths = ["/", "/built", "/fetched", "/link"];
  expect(told.toSorted(byText)).toEqual(paths.map((path) => `https://me:hush@home.test${path}`));
  expect(written).not.toContain("hush");
});

test("a replayed link that led back home does not make a home of the site that it was on", async () => {
  const fields = { startRequests: () => [HOME], headers };
  const links = { [`${HOME}/`]: linksTo(AWAY), [`${AWAY}/`]: linksTo(`${HOME}/gone`) };
  const first = await crawl(fields, webOf({ ...links, [`${HOME}/gone`]: { status: 404 } }));
  const replay = await crawl(await replaying(fields, first), () => linksTo(AWAY));
  expect([replay.sent.length, replay.told]).toEqual([2, [`${HOME}/gone`]]);
});

test("a failure names the page that linked to it, and is replayed as it was sent, or not at all", async () => {
  const fields = { startRequests: () => [HOME], headers };
  const links = [`${HOME}/gone`, `${AWAY}/gone`, `${HOME}/gone?key=TEA-12`];
  const web = ({ pathname }) => (pathname === "/" ? linksTo(...links) : { status: 404 });
  const first = await crawl(fields, web);
  const replay = await crawl(await replaying(fields, first), web);
  expect(first.failed.map(({ referer }) => referer)).toEqual(links.map(() => `${HOME}/`));
  expect(replay.sent.map(({ url }) => url).toSorted(byText)).toEqual([links[1], links[0]]);
  expect(replay.told).toEqual([links[0]]);
  expect(replay.warnings).toContainEqual(expect.stringContaining("--retry-failed"));
  expect(replay.failed.filter(({ referer }) => referer === `${HOME}/`)).toHaveLength(2);
});

describe("a failure is never replayed as a guest's", () => {
  const gone = ({ pathname }) => (pathname === "/gone" ? { status: 404 } : undefined);
  const login = () => new Request(`${HOME}/enter`, { form: { password: "hush" } });

  test("if it had secret headers of its own, until they are put back", async () => {
    const parse = () => new Request(`${AWAY}/gone`, { headers });
    const first = await crawl({ startUrls: [HOME], parse }, gone);
    const replay = await crawl(await replaying({}, first), gone);
    expect([replay.sent, first.written.includes("hush")]).toEqual([[], false]);
    expect(replay.warnings).toContainEqual(expect.stringContaining("its header x-code"));

    writeFileSync(first.failures, JSON.stringify(first.failed[0]).replace("***", "hush"));
    expect((await crawl(await replaying({}, first), gone)).told).toEqual([`${AWAY}/gone`]);
  });

  test("and a header that only repeats the spider's is no hindrance", async () => {
    const fields = { headers, startRequests: () => [new Request(`${HOME}/gone`, { headers })] };
    const replay = await crawl(await replaying(fields, await crawl(fields, gone)), gone);
    expect(replay.told).toEqual([`${HOME}/gone`]);
  });

  test("if it came after a login, unless the spider logs in first", async () => {
    const parse = () => [`${HOME}/gone`, `${AWAY}/gone`].map((url) => new Request(url));
    const first = await crawl({ startRequests: () => [login()], parse }, gone);
    const replay = await crawl(await replaying({}, first), gone);
    expect(replay.sent.map(({ url }) => url)).toEqual([`${AWAY}/gone`]);

    async function onStart() {
      await this.fetch(login());
    }
    const again = await crawl(await replaying({ onStart }, replay), gone);
    expect(again.sent.map(({ url }) => url)).toContain(`${HOME}/gone`);
  });
});
