import { shortestSpan, smallestGap } from "./measure.js";
import type { Reply } from "./simulated-web.js";
import type { Visit } from "./site.js";

const LATENCY_MS = 400;
const CONCURRENCY = 16;
const DOWNLOAD_DELAY_MS = 1000;

interface UnevenSite {
  host: string;
  pages: number;
  crawlDelayMs: number;
  /** Requests in each window. */
  quota: number | undefined;
}

/**
 * Eighty sites, the largest about ten times the size of the median one. Every fifth asks for a
 * Crawl-delay and every seventh has a quota, each set so that it could decide when the crawl ends.
 */
export class UnevenWeb {
  readonly sites: UnevenSite[];
  readonly #windowMs: number;

  constructor(pages: number, windowMs: number) {
    const shares = Array.from({ length: 80 }, (_, rank) => (rank + 1) ** -0.6);
    const total = shares.reduce((a, b) => a + b);
    const longestMs = (pages / total) * DOWNLOAD_DELAY_MS;
    this.#windowMs = windowMs;
    this.sites = shares.map((share, rank) => {
      const size = Math.round((pages * share) / total);
      const budgetMs = (0.9 * longestMs) / size;
      const crawlDelayMs = rank % 5 === 4 ? Math.floor(budgetMs / 100) * 100 : 0;
      const quota = rank % 7 === 6 ? Math.ceil(windowMs / budgetMs) : undefined;
      return { host: `site${rank}.com`, pages: size, crawlDelayMs, quota };
    });
  }

  /** The spider's settings. The smallest sites are listed first, which is the worst order. */
  get settings(): object {
    const per = `${this.#windowMs}ms`;
    const quotas = this.sites.filter(({ quota }) => quota);
    return {
      startUrls: this.sites
        .toReversed()
        .flatMap(({ host, pages }) =>
          Array.from({ length: pages }, (_, n) => `http://${host}/${n}`),
        ),
      downloadDelay: DOWNLOAD_DELAY_MS / 1000,
      concurrentRequests: CONCURRENCY,
      domains: Object.fromEntries(
        quotas.map(({ host, quota }) => [host, { rateLimit: { requests: quota, per } }]),
      ),
    };
  }

  /** No polite crawler can beat the slowest site, or the slots. Each site's robots.txt counts. */
  get shortestMs(): number {
    const each = this.sites.map(({ pages, crawlDelayMs, quota = Infinity }) => {
      const gapMs = Math.max(DOWNLOAD_DELAY_MS, crawlDelayMs);
      const windows = Math.floor(pages / quota);
      return (
        Math.max(pages * gapMs, windows * this.#windowMs + (pages % quota) * gapMs) + LATENCY_MS
      );
    });
    const requests = this.sites.reduce((sum, { pages }) => sum + pages + 1, 0);
    return Math.max(...each, (requests * LATENCY_MS) / CONCURRENCY);
  }

  /** Latency varies by half either way, so that the slots do not fall into step. */
  replier(): (visit: Visit) => Reply {
    const delays = new Map(this.sites.map(({ host, crawlDelayMs }) => [host, crawlDelayMs]));
    let count = 0;
    return ({ host, path }) => ({
      latencyMs: LATENCY_MS * (0.5 + ((++count * Math.SQRT2) % 1)),
      body: path === "/robots.txt" ? `User-agent: *\nCrawl-delay: ${delays.get(host)! / 1000}` : "",
    });
  }

  /** The hosts on which a delay or a quota was broken. */
  offended(visits: readonly Visit[]): string[] {
    const isOffended = ({ host, crawlDelayMs, quota }: UnevenSite): boolean => {
      const own = visits.filter((visit) => visit.host === host);
      if (smallestGap(own) < Math.max(DOWNLOAD_DELAY_MS, crawlDelayMs)) return true;
      return quota !== undefined && shortestSpan(own, quota + 1) < this.#windowMs;
    };
    return this.sites.filter(isOffended).map(({ host }) => host);
  }
}
