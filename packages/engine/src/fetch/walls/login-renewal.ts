import { Request, RequestError } from "@crawl/core";
import {
  callbackOf,
  messageOf,
  noteReader,
  type Reader,
  recordOf,
  type RequestRecord,
  resultsOf,
} from "@crawl/core/internal";
import { LRUCache } from "lru-cache";
import { atMost } from "../../lib/at-most.js";
import { originOf, siteOf, withoutQuery } from "../../lib/domain-key.js";
import { Stopped } from "../../lib/ending.js";
import type { Origin } from "../../scheduler/domain.js";
import type { Turn } from "../../scheduler/scheduler.js";
import type { Uses } from "../../store/run-parts.js";
import type { Boundaries } from "../boundaries.js";
import { type Call, type Download, type Fetch, isPublic } from "../call.js";
import { DownloadError } from "../errors.js";
import type { Homes } from "../homes.js";
import { postsPassword } from "../login.js";
import { errorOf } from "../outcome.js";
import { hopToStart } from "../redirect.js";
import { type Answer, isClosedSign } from "./answer.js";
import { follow } from "./ask-again.js";
import { type Login, type Logins, MOST_USERS } from "./logins.js";
import type { Wall } from "./site.js";

const MOST_SITES = 10_000;
const MOST_ATTEMPTS = 3;
/** A callback gives its login before this many other results. */
const MOST_RESULTS = 1000;
/** A session is short if it lasts for neither. After a few in a row, logging in is not what is missing. */
const SHORT_SESSION = { ms: 60_000, pages: 10, mostInARow: 3 };

export interface RenewalParts extends Uses<
  "spider" | "settings" | "log" | "secrets" | "clock" | "sites"
> {
  logins: Logins;
  homes: Homes;
  boundaries: Boundaries;
  reader: Reader;
}

/** A site's last renewal. */
interface Renewal {
  readonly atMs: number;
  readonly pagesBefore: number;
  readonly shortSessions: number;
  /** The logins that the next probe is to make. */
  readonly due: { login: Login; failures: number }[];
}

/**
 * Logs in again behind a wall, as the spider did before. Only the login is taken from the spider's
 * code, and its answer reaches no callback. One that the site has answered is not made twice at a wall, so no account is locked.
 */
export class LoginRenewal {
  readonly #renewals = new LRUCache<string, Renewal>(atMost(MOST_SITES));

  constructor(
    private readonly parts: RenewalParts,
    private readonly fetch: Fetch,
  ) {}

  /** The probe that follows tells whether it has helped. */
  async renew({ request, origin, turn }: Call, wall: Wall): Promise<void> {
    // A new token would not reach the requests that wait, and might end the one that they have.
    if (!mayWantLogin(wall.answer) || request.headers?.authorization?.startsWith("Bearer")) return;
    const site = siteOf(request.url);
    const logins = (await this.parts.logins.of(site)).filter((one) => isWayPast(wall.answer, one));
    if (logins.length === 0 || logins.length > MOST_USERS) return;
    const { due } = this.#renewalFor(site, origin, wall, logins);
    // Taken first, since another origin of the site may be probed meanwhile.
    for (const attempt of due.splice(0)) {
      const mayTryAgain = await this.#attempt(attempt.login, origin, turn);
      if (mayTryAgain && ++attempt.failures < MOST_ATTEMPTS) due.push(attempt);
    }
  }

  /** A new one, unless there has been one since this wall rose. */
  #renewalFor(site: string, { domain }: Origin, wall: Wall, logins: Login[]): Renewal {
    const last = this.#renewals.get(site);
    if (last && last.atMs >= wall.sinceMs) return last;
    const { pages } = domain.tally;
    const isShort =
      last &&
      wall.sinceMs - last.atMs < SHORT_SESSION.ms &&
      pages - last.pagesBefore < SHORT_SESSION.pages;
    const shortSessions = isShort ? last.shortSessions + 1 : 0;
    const isWorthwhile = shortSessions < SHORT_SESSION.mostInARow;
    const due = isWorthwhile ? logins.map((login) => ({ login, failures: 0 })) : [];
    const renewal = { atMs: this.parts.clock.now(), pagesBefore: pages, shortSessions, due };
    this.#renewals.set(site, renewal);
    return renewal;
  }

  /** Tells whether it failed by an outage, which says nothing against the password. */
  async #attempt(login: Login, { name }: Origin, turn: Turn | undefined): Promise<boolean> {
    const { log, secrets } = this.parts;
    log.info({ origin: name }, `Logging in to ${name} again.`);
    try {
      await this.#logIn(login, turn);
      return false;
    } catch (error) {
      if (error instanceof Stopped) throw error;
      log.warn({ origin: name }, `Could not log in again. ${secrets.mask(messageOf(error))}`);
      if (error instanceof DownloadError) return error.isRetryable;
      return error instanceof RequestError && (error.response?.status ?? 0) >= 500;
    }
  }

  async #logIn({ page }: Login, turn: Turn | undefined): Promise<void> {
    const request = page ? await this.#loginFrom(page, turn) : await this.#firstStart();
    if (!request) throw new Error("The code that gave the login has given none this time.");
    await this.#send(request, turn);
  }

  /** From the start of its chain, since a single sign-on's address serves only once. */
  async #loginFrom(page: RequestRecord, turn?: Turn): Promise<RequestRecord | undefined> {
    const { spider, homes, reader } = this.parts;
    const { request, download } = await this.#send(hopToStart(page) ?? page, turn);
    const handler = callbackOf(page)!;
    const callback = typeof handler === "string" ? Reflect.get(spider, handler) : handler;
    noteReader(download.response, reader);
    const given = await loginAmong(callback.call(spider, download.response), MOST_RESULTS);
    if (!given) return undefined;
    const login = { ...homes.admitChild(given, request) };
    if (isPublic(download)) login.publicOnly = true;
    return login;
  }

  async #firstStart(): Promise<RequestRecord | undefined> {
    const login = await loginAmong(this.parts.spider.startRequests?.(), 1);
    if (login) this.parts.homes.admitStart(login);
    return login;
  }

  async #send(
    start: RequestRecord,
    turn: Turn | undefined,
  ): Promise<{ request: RequestRecord; download: Download }> {
    const { boundaries, homes, secrets, settings, sites } = this.parts;
    const ask = (request: RequestRecord): Promise<Download> => {
      homes.settle(request);
      secrets.note(request);
      const origin = sites.origin(originOf(request.url));
      return this.fetch({ request, origin, purpose: "probe", turn });
    };
    if (boundaries.isOffsite(originOf(start.url)))
      throw new Error("The login's host is not in allowedDomains.");
    const end = await follow(start, await ask(start), ask, this.parts, settings.maxRedirects);
    const { response, refusal } = end.download;
    if (response.status >= 400 || refusal) throw errorOf(end.download);
    return end;
  }
}

/** Not so an outage, a challenge or a closed sign. */
function mayWantLogin(answer: Answer): boolean {
  return answer.failure ? answer.key === 401 || answer.key === 403 : !isClosedSign(answer);
}

function isWayPast({ type, key }: Answer, { page, isPlain }: Login): boolean {
  return isPlain || (type === "redirect" && page !== undefined && key === withoutQuery(page.url));
}

async function loginAmong(results: unknown, most: number): Promise<RequestRecord | undefined> {
  let count = 0;
  for await (const result of await resultsOf(results)) {
    if (result instanceof Request && postsPassword(recordOf(result)))
      return { ...recordOf(result) };
    if (++count === most) break;
  }
  return undefined;
}
