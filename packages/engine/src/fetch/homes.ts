import {
  loginOf,
  type RequestRecord,
  type Settings,
  withLogin,
  withLoginOf,
} from "@crawl/core/internal";
import { LRUCache } from "lru-cache";
import { atMost } from "../lib/at-most.js";
import type { Logger } from "pino";
import { domainKeyOf, originOf, siteOf } from "../lib/domain-key.js";
import { insecureTwinOf, isHarmless, NO_HOME, onlyHarmless } from "../transport/credentials.js";
import type { Call, FetchStep } from "./call.js";
import { isLogin } from "./logins/passwords.js";

/** A request knows its own home, so forgetting one costs only the links from other sites to it. */
const MOST_REMEMBERED = 10_000;

/**
 * The origins that the user named, which alone get the spider's secrets. A request that has a
 * `homeOrigin` when it is sent is away from them.
 */
export class Homes {
  /** Those of `startUrls`, and of what was fetched before the first request was queued. */
  readonly #named: Set<string>;
  /** As they were at the start: `setLimits` may be given any host that a page has named. */
  readonly #domains: ReadonlySet<string>;
  readonly #started = new LRUCache<string, true>(atMost(MOST_REMEMBERED));
  /** By origin. Empty where the user gave several, since any choice could be the wrong account. */
  readonly #logins = new LRUCache<string, string>(atMost(MOST_REMEMBERED));
  /** The sites that this run has sent a login form to. */
  readonly #loggedIn = new LRUCache<string, true>(atMost(MOST_REMEMBERED));
  readonly #warnedOf = new Set<string>();

  constructor(
    { startUrls, domains }: Settings,
    private readonly log: Logger,
    /** Those of `domains` that only its project names. They are other spiders' sites. */
    private readonly projectDomains: readonly string[] = [],
  ) {
    this.#named = new Set(startUrls.map(originOf));
    this.#domains = new Set(domains.keys());
  }

  readonly step: FetchStep = (call, next) => {
    const { request, origin, turn } = call;
    // A resumed job, or another worker's, may never show this run its start requests.
    if (turn) this.#started.set(request.homeOrigin ?? origin.name, true);
    this.#noteLogin(request);
    this.settle(request);
    return request.body ? next(call).finally(() => this.#noteLoginForm(call)) : next(call);
  };

  isLoggedIn({ url }: RequestRecord): boolean {
    return this.#loggedIn.size > 0 && this.#loggedIn.has(siteOf(url));
  }

  /** Marks a request as at home, if it has reached any of them. */
  settle(request: RequestRecord): void {
    if (request.homeOrigin && this.#has(originOf(request.url))) delete request.homeOrigin;
  }

  admitStart(request: RequestRecord): void {
    if (request.needsLogin && !this.isLoggedIn(request)) {
      throw new Error(
        "It failed after a login, and would now get what a guest sees. Log in from onStart(), " +
          'use a saved job and --retry-failed, or take "needsLogin" out of its line.',
      );
    }
    delete request.needsLogin;
    // A site chose a link's origin, so it makes no home.
    if (request.referer !== undefined) request.homeOrigin ??= NO_HOME;
    this.#started.set(request.homeOrigin ?? originOf(request.url), true);
    this.#noteLogin(request);
    this.#confineHeaders(request);
  }

  /** For `this.fetch`. Once pages are being crawled, a bare URL may have been read off any of them. */
  admitFetch(request: RequestRecord): void {
    const origin = originOf(request.url);
    const isNew = request.referer === undefined;
    if (isNew && this.#started.size === 0 && !request.homeOrigin) this.#named.add(origin);
    else request.homeOrigin ??= NO_HOME;
    if (isNew) request.url = withLogin(request.url, this.#logins.get(origin) ?? "");
    this.#confineHeaders(request);
  }

  /** A request that the callback of `source` gave, as it may be queued. The one given is not changed. */
  admitChild(given: RequestRecord, source: RequestRecord): RequestRecord {
    if (given.referer === undefined) this.#noteLogin(given);
    if (!given.headers && this.#logins.size === 0) return given;
    const origin = originOf(given.url);
    const url =
      origin === originOf(source.url)
        ? withLoginOf(source.url, given.url)
        : withLogin(given.url, this.#logins.get(origin) ?? "");
    const request = { ...given, url };
    this.#confineHeaders(request);
    return request;
  }

  /** For a redirect, which may have taken a request's own headers from it. */
  noteHop({ headers = {} }: RequestRecord, hop: RequestRecord): void {
    const lost = Object.keys(headers).filter(
      (name) => hop.headers?.[name] === undefined && !name.startsWith("content-"),
    );
    const fix = "To send them, ask for the URL that it redirects to, or put them in domains.";
    this.warnOfWithheld("A redirected request's headers", lost, originOf(hop.url), fix);
  }

  /** Says once for each `source` of headers that some were left out. */
  warnOfWithheld(source: string, names: readonly string[], origin: string, fix: string): void {
    if (names.length === 0 || this.#warnedOf.has(source)) return;
    this.#warnedOf.add(source);
    this.log.warn(
      { origin },
      `${source} may hold secrets, so other origins such as ${origin} do not get: ${names.join(", ")}. ${fix}`,
    );
  }

  #has(origin: string): boolean {
    const isKnown = (name: string): boolean => this.#named.has(name) || this.#started.has(name);
    if (isKnown(origin) || isKnown(insecureTwinOf(origin))) return true;
    if (this.#domains.size === 0) return false;
    const domain = domainKeyOf(origin, this.#domains);
    return this.#domains.has(domain) && !this.projectDomains.includes(domain);
  }

  /** The user chose the origin of a new request, but a site chose that of a link. */
  #confineHeaders(request: RequestRecord): void {
    const { url, headers, referer, headersOrigin } = request;
    const secret = Object.keys(headers ?? {}).filter((name) => !isHarmless(name));
    if (secret.length === 0) return;
    const origin = originOf(url);
    const isNew = referer === undefined && headersOrigin === undefined;
    if (isNew || origin === headersOrigin || this.#has(origin)) {
      request.headersOrigin = origin;
      return;
    }
    request.headers = onlyHarmless(headers!);
    const fix = "To send them, use new Request(url, { headers }), or name the host in domains.";
    this.warnOfWithheld("A link's headers", secret, origin, fix);
  }

  /** A middleware that logs in does so in any run. */
  #noteLoginForm({ request, isFromMiddleware }: Call): void {
    if (!isFromMiddleware && isLogin(request)) this.#loggedIn.set(siteOf(request.url), true);
  }

  /** A link at home may be all that a resumed job has left of its start URL's login. */
  #noteLogin({ url, referer, redirects, homeOrigin }: RequestRecord): void {
    const login = loginOf(url);
    const isNew = !referer && !redirects;
    if (!login || (homeOrigin && !isNew)) return;
    const origin = originOf(url);
    const known = this.#logins.get(origin);
    if (known === undefined) this.#logins.set(origin, login);
    else if (known !== login && isNew) this.#logins.set(origin, "");
  }
}
