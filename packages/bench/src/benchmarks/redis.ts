import { execFileSync } from "node:child_process";
import { Request, type Response, type RunOptions, Spider, type Yields } from "@crawl/core";
import "@crawl/engine";
import { type RedisServer, type Site, startRedis, startSite } from "crawl-testkit";
import type { Figure } from "../figure.js";

const HOSTS = 24;
const WORKERS = 3;
/** Each page has this many links to new pages, until the site runs out, and as many to old ones. */
const LINKS = 10;
/** Slow and uneven, so that a page seldom has another to share a round trip with. */
const PACED = { downloadDelay: 0.15, delayJitter: 1 };
const QUOTA_PER_SECOND = 40;
const QUEUED_URLS = 100_000;

/** What a page and a URL cost the Redis server. It needs `redis-server` and `redis-cli`. */
export default async function redis(): Promise<Figure[]> {
  return [
    ...(await costPerPage("flat out", 500, {})),
    ...(await costPerPage("paced", 40, PACED)),
    ...(await costPerPage("paced, rateLimit", 40, {
      ...PACED,
      rateLimit: { requests: 1000, per: 1 },
    })),
    ...(await costOfQuota("held by rateLimit", {})),
    ...(await costOfQuota("held by rateLimit, burst 1", { burst: 1 })),
    ...(await memoryPerUrl()),
  ];
}

async function costPerPage(
  kind: string,
  pagesPerHost: number,
  settings: RunOptions["settings"],
): Promise<Figure[]> {
  const { trips, processorSeconds } = await crawl(pagesPerHost, settings);
  return [
    { name: `${kind}: round trips a page`, value: trips, atMost: 2 },
    { name: `${kind}: Redis processor time a page`, value: processorSeconds * 1e6, unit: "µs" },
  ];
}

async function costOfQuota(kind: string, more: { burst?: number }): Promise<Figure[]> {
  const rateLimit = { requests: QUOTA_PER_SECOND, per: 1, ...more };
  const { trips, pagesPerSecond } = await crawl(20, { rateLimit });
  return [
    { name: `${kind}: round trips a page`, value: trips },
    { name: `${kind}: quota used`, value: (100 * pagesPerSecond) / QUOTA_PER_SECOND, unit: "%" },
  ];
}

/** Gives the server's processor time for each page, and the other two for the middle half of the crawl. */
async function crawl(
  pagesPerHost: number,
  settings: RunOptions["settings"],
): Promise<{ trips: number; pagesPerSecond: number; processorSeconds: number }> {
  const [server, site] = await Promise.all([startRedis(), startTrees(pagesPerHost)]);
  const pages = HOSTS * pagesPerHost;
  // The server reads from a socket at least once for each round trip.
  const quarters: { reads: number; atMs: number }[] = [];
  let parsed = 0;
  class Walker extends Spider {
    override startUrls = Array.from({ length: HOSTS }, (_, n) => site.url("/0", `h${n}.localhost`));
    override autoThrottle = false;

    override *parse(response: Response): Yields {
      yield* response.followAll("a");
      if (++parsed % (pages / 4) === 0)
        quarters.push({ atMs: performance.now(), reads: infoOf(server)("total_reads_processed") });
    }
  }
  const before = infoOf(server);
  const options = { redis: server.url, settings, logLevel: "warn" };
  await Promise.all(Array.from({ length: WORKERS }, () => new Walker().start(options)));
  const after = infoOf(server);
  await Promise.all([server.close(), site.close()]);

  if (parsed !== pages) throw new Error(`${parsed} pages were read, of ${pages}.`);
  const [from, to, half] = [quarters[0]!, quarters[2]!, pages / 2];
  const perPage = (name: string): number => (after(name) - before(name)) / pages;
  return {
    trips: (to.reads - from.reads) / half,
    pagesPerSecond: (half * 1000) / (to.atMs - from.atMs),
    processorSeconds: perPage("used_cpu_sys") + perPage("used_cpu_user"),
  };
}

async function memoryPerUrl(): Promise<Figure[]> {
  const server = await startRedis();
  class Seeder extends Spider {
    override startRequests(): Request[] {
      const path = "catalogue/a-product-name-of-ordinary-length";
      const urlOf = (n: number): string => `http://h${n % HOSTS}.localhost:1/${path}/${n}`;
      return Array.from({ length: QUEUED_URLS }, (_, n) => new Request(urlOf(n)));
    }
    override parse(): void {}
    override throttles = [{ name: "closed", nextSendAt: (): number => Infinity }];
  }
  const before = infoOf(server)("used_memory");
  const { stats } = await new Seeder().start({ redis: server.url, logLevel: "silent" });
  const queued = infoOf(server)("used_memory");
  execFileSync("redis-cli", ["-u", server.url, "DEL", "crawl:v1:job:{Seeder}:seen"]);
  const unseen = infoOf(server)("used_memory");
  await server.close();
  const urls = stats.pendingRequestsCount;
  if (urls !== QUEUED_URLS) throw new Error(`Only ${urls} URLs were queued.`);
  return [
    { name: "memory for a URL that has been seen", value: (queued - unseen) / urls, unit: "bytes" },
    { name: "and more while it is queued", value: (unseen - before) / urls, unit: "bytes" },
  ];
}

function startTrees(size: number): Promise<Site> {
  return startSite(({ url = "" }, response) => {
    const page = Number(url.slice(1));
    if (Number.isNaN(page)) return response.writeHead(404).end();
    const links = Array.from({ length: LINKS }, (_, n) => [
      page * LINKS + n + 1,
      Math.max(0, page - n),
    ])
      .flat()
      .filter((target) => target < size)
      .map((target) => `<a href="/${target}">more</a>`);
    return response.writeHead(200, { "content-type": "text/html" }).end(links.join(""));
  });
}

function infoOf({ url }: RedisServer): (name: string) => number {
  const info = execFileSync("redis-cli", ["-u", url, "INFO"], { encoding: "utf8" });
  return (name) => Number(new RegExp(`^${name}:(.*)`, "m").exec(info)![1]);
}
