import { Spider } from "@crawl/core";
import { openCrawl } from "@crawl/engine/internal";
import { shortestSpan, startRedis, startSite } from "crawl-testkit";
import { onTestFinished } from "vitest";
import "./fixtures/stamp-requests.mjs";

export async function redisForTest(...flags) {
  const redis = await startRedis(...flags);
  onTestFinished(() => redis.close());
  return redis;
}

/** Hosts whose pages /0, /1… each link to the next two. `intercept` may answer first. */
export async function serveShops(hosts, pages, intercept = (_request, _response) => false) {
  const site = await startSite((request, response) => {
    if (intercept(request, response)) return;
    if (request.url === "/robots.txt") return response.writeHead(404).end();
    const page = Number(request.url.slice(1));
    const links = [page + 1, page + 2].filter((next) => next < pages);
    response.setHeader("content-type", "text/html");
    setTimeout(() => response.end(links.map((next) => `<a href="/${next}">.</a>`).join("")), 5);
  });
  onTestFinished(() => site.close());
  const names = Array.from({ length: hosts }, (_, n) => `shop${n}.localhost`);
  const urlsOf = (host) => Array.from({ length: pages }, (_, n) => site.url(`/${n}`, host));
  return {
    ...site,
    names,
    startUrls: names.map((host) => site.url("/0", host)),
    get allUrls() {
      return names.flatMap(urlsOf).sort();
    },
    /** For shops of endless pages, which a test cannot outrun. */
    endSoon() {
      pages = Math.max(...site.visits.map(({ path }) => Number(path.slice(1)) || 0)) + 5;
    },
    of: (host) => site.visits.filter((visit) => visit.host === host),
  };
}

class Walker extends Spider {
  name = "walker";
  autoThrottle = false;

  *parse(response) {
    yield { url: response.url };
    yield* response.followAll("a");
  }
}

/** Runs a spider in this process. Its log comes back as text. */
export async function work(fields, options, extras = {}) {
  let log = "";
  const logTo = { write: (line) => (log += line) };
  const crawl = await openCrawl(Object.assign(new Walker(), fields), options, { logTo, ...extras });
  const result = await crawl.run();
  return { ...result, log, alreadyFinished: crawl.alreadyFinished };
}

export const urlsIn = (runs) => runs.flatMap(({ items }) => items.map(({ url }) => url)).sort();
export const agentsOf = (visits) => new Set(visits.map(({ headers }) => headers["user-agent"]));

export const sentAtMs = ({ headers }) => Number(headers["x-sent-at"]);

/** The shortest time in which this many requests were sent. No load can shorten it. */
export function quickest(count, visits) {
  const sends = visits.map((visit) => ({ startMs: sentAtMs(visit) }));
  return shortestSpan(
    sends.sort((a, b) => a.startMs - b.startMs),
    count,
  );
}

/** An `onStart` that lets none of this many spiders begin until all have opened. */
export function together(count) {
  let open;
  const allHere = new Promise((resolve) => (open = resolve));
  return () => (--count === 0 && open(), allHere);
}
