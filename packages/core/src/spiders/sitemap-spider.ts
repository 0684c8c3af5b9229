/* oxlint-disable typescript/no-unsafe-declaration-merging -- every merged member is optional */
import { setTimeout as sleep } from "node:timers/promises";
import { asList, compilePatterns, isAllowedBy, type Patterns } from "../links/patterns.js";
import { compileUrlFilter, type UrlFilterOptions } from "../links/url-filter.js";
import type { RequestOptions } from "../request/request-options.js";
import { callbackOf } from "../request/request-record.js";
import { recordOf, Request } from "../request/request.js";
import type { Response } from "../response/response.js";
import { MAX_RESPONSE_SIZE } from "../settings/table.js";
import { SetupError } from "../setup-error.js";
import { mayBeSitemap, sitemapsInRobots } from "../sitemaps/address.js";
import { CutShortError } from "../sitemaps/cut-short.js";
import type { SitemapEntry } from "../sitemaps/entry.js";
import { callHandler } from "../spider/handlers.js";
import { checkFields, Spider, type SpiderHooks } from "../spider/spider.js";
import { checkSpelling, compileRules, inField, type RuleRequestOptions } from "./rule-list.js";

/** Which of a sitemap's pages to fetch, and what to do with them. */
export interface SitemapRule extends Pick<UrlFilterOptions, "allow" | "deny">, RuleRequestOptions {}

export interface SitemapSpider<Item = any> extends Spider<Item> {
  /** Sitemaps, indexes, feeds or robots.txt files. A site's home page stands for its robots.txt. */
  sitemapUrls?: readonly string[];
  /** Each page goes to the first rule that takes it. Default: every page goes to `parse`. */
  sitemapRules?: readonly SitemapRule[];
  /** Of the sitemaps that an index lists, read only those that match. Default: all. */
  sitemapFollow?: Patterns;
  /** Also fetch each page's versions in other languages. Default `false`. */
  sitemapAlternateLinks?: boolean;
  /** Whether to keep an entry, which may be a page or a sitemap. */
  sitemapFilter?(entry: SitemapEntry): boolean;
}

const MEMBERS = [
  "sitemapUrls",
  "sitemapRules",
  "sitemapFollow",
  "sitemapAlternateLinks",
  "sitemapFilter",
];
/** The protocol allows one level of indexes. This stops one that lists itself under new URLs. */
const MAX_INDEX_DEPTH = 8;
/** A sitemap that is cut short may be being written. These waits give that about four seconds. */
const RETRY_WAITS_MS = [250, 500, 1000, 2000];
/** Any 4xx says that there is none, except the two that ask for another try. */
const NO_ROBOTS_TXT = Array.from({ length: 100 }, (_, at) => 400 + at).filter(
  (status) => status !== 408 && status !== 429,
);

/** A spider that finds its pages in sitemaps and feeds. */
export class SitemapSpider<Item = any> extends Spider<Item> {
  [checkFields](isGivenUrls: boolean): void {
    const isOurs = this.startRequests === SitemapSpider.prototype.startRequests;
    // Making the start requests checks every field.
    if (isOurs && !isGivenUrls) void this.startRequests();
  }

  /** A request for each of `sitemapUrls`, and then any `startUrls`. */
  override startRequests(): ReturnType<Required<SpiderHooks>["startRequests"]> {
    checkSpelling(this, MEMBERS);
    this.#compileRules();
    compilePatterns(this.sitemapFollow, "sitemapFollow");
    const urls = asList(this.sitemapUrls);
    if (urls.length === 0) {
      throw new SetupError(
        'A SitemapSpider needs sitemapUrls, such as ["https://example.com/robots.txt"].',
      );
    }
    const sitemaps = inField("sitemapUrls", () => urls.map((url) => this.#firstRequest(url)));
    return [...sitemaps, ...(this.startUrls ?? [])];
  }

  /** The callback for a robots.txt. If it names no sitemap, `/sitemap.xml` is tried. */
  parseRobotsTxt(response: Response): Request[] {
    const named =
      response.status < 300 ? sitemapsInRobots(response.text, new URL(response.url)) : [];
    return response.followAll(named.length > 0 ? named : ["/sitemap.xml"], this.#sitemapOptions);
  }

  /** The callback for a sitemap, an index or a feed. */
  async *parseSitemap(response: Response): AsyncGenerator<Request | undefined> {
    const rules = this.#compileRules();
    const followed = compilePatterns(this.sitemapFollow, "sitemapFollow");
    for await (const entry of this.#entriesOf(response)) {
      if (this.sitemapFilter && !this.sitemapFilter(entry)) continue;
      if (entry.kind === "sitemap") {
        checkNesting(response);
        if (isAllowedBy(followed, entry.url))
          yield response.follow(entry.url, this.#sitemapOptions);
        continue;
      }
      const alternates = this.sitemapAlternateLinks ? entry.alternates : [];
      for (const url of new Set([entry.url, ...alternates])) {
        const rule = rules.find(({ takes }) => takes(url));
        if (!rule) continue;
        const options: RequestOptions = { ...rule.request, lastmod: entry.lastmod };
        if (mayBeSitemap(url)) options.callback = "parsePageOrSitemap";
        yield response.follow(url, options);
      }
    }
  }

  /** The callback for a file that is listed as a page, but whose address leaves room for doubt. */
  async parsePageOrSitemap(response: Response): Promise<unknown> {
    const { isSitemap } = await import("../sitemaps/read-sitemap.js");
    const [listed = response.url] = response.request.redirects;
    if (await isSitemap(response, this.maxResponseSize ?? MAX_RESPONSE_SIZE)) {
      checkNesting(response);
      const followed = compilePatterns(this.sitemapFollow, "sitemapFollow");
      return isAllowedBy(followed, listed) ? this.parseSitemap(response) : undefined;
    }
    const rule = this.#compileRules().find(({ takes }) => takes(listed));
    const callback = callbackOf(rule?.request ?? {});
    return callback && callHandler(this, callback, response);
  }

  /**
   * A file that is cut short is fetched again here and not through the queue, so that it counts as
   * one request, which fails if every try is cut short. The duplicate filter drops repeated entries.
   */
  async *#entriesOf(first: Response): AsyncGenerator<SitemapEntry> {
    const { readSitemap } = await import("../sitemaps/read-sitemap.js");
    const { url, request } = first;
    const { retry = request.method === "GET" } = recordOf(request);
    const waitsMs = RETRY_WAITS_MS.slice(0, retry ? (this.maxAttempts ?? Infinity) - 1 : 0);
    for (let response = first; ; response = await this.fetch(request)) {
      try {
        return yield* readSitemap(response, {
          maxBytes: this.maxResponseSize ?? MAX_RESPONSE_SIZE,
          warn: (problem) => this.log.warn({ url }, problem),
        });
      } catch (error) {
        if (!(error instanceof CutShortError) || waitsMs.length === 0) throw error;
        this.log.info({ url }, `Will try again: ${error.message}`);
        await sleep(waitsMs.shift());
      }
    }
  }

  #firstRequest(address: string): Request {
    const { url } = recordOf(new Request(address));
    const { pathname, search } = new URL(url);
    if (pathname + search !== "/" && pathname !== "/robots.txt")
      return new Request(url, this.#sitemapOptions);
    return new Request(pathname === "/" ? new URL("/robots.txt", url) : url, {
      ...this.#sitemapOptions,
      callback: "parseRobotsTxt",
      handleStatuses: NO_ROBOTS_TXT,
    });
  }

  /** A sitemap's request has no `lastmod`, since an index's dates often lag behind its sitemaps. */
  get #sitemapOptions(): RequestOptions {
    // Pages go first, which keeps the queue short. But an incremental crawl must learn a page's
    // date before a link, which has none, leads to it.
    const priority = this.incremental ? 1 : -1;
    return {
      callback: "parseSitemap",
      priority,
      acceptTypes: [],
      handleStatuses: [],
      render: false,
    };
  }

  #compileRules(): { takes: (url: string) => boolean; request: RequestOptions }[] {
    const list = {
      field: "sitemapRules",
      rules: this.sitemapRules ?? [{}],
      ownOptions: ["allow", "deny"],
    };
    return compileRules(this, list, ({ allow, deny }, request) => {
      if (!request.callback && !request.saveTo && !this.parse)
        throw new TypeError("Give it a callback, or write parse().");
      return { takes: compileUrlFilter({ allow, deny, denyExtensions: [] }), request };
    });
  }
}

function checkNesting({ request }: Response): void {
  if (request.depth < MAX_INDEX_DEPTH) return;
  throw new Error(
    `The index is ${MAX_INDEX_DEPTH} links from the start, so it is taken for a loop.`,
  );
}
