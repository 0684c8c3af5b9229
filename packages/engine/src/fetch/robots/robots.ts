import { requestOf, type RequestRecord } from "@crawl/core/internal";
import { compose } from "../../lib/compose.js";
import { originOf } from "../../lib/domain-key.js";
import type { Origin } from "../../scheduler/domain.js";
import type { Uses } from "../../store/run-parts.js";
import type { RobotsFile } from "../../store/store.js";
import type { WholeResponse } from "../../transport/transport.js";
import type { Call, Download, Fetch, FetchStep } from "../call.js";
import { DownloadError, Postponed, SkipError } from "../errors.js";
import { userAgentFor } from "../request-headers.js";
import { responseOf } from "../send.js";
import { parseRobots, type RobotsRules } from "./rules/parse.js";
import {
  type DownloadParts,
  downloadRobots,
  MOST_ROBOTS_BYTES,
  type RobotsSource,
} from "./sources.js";

/** How long old rules serve on when a refresh fails. */
const STALE_FOR_MS = 600_000;
/** All of an origin's requests wait for this one. */
const LONGEST_TIMEOUT_MS = 10_000;
/** Parsed rules kept for one origin, since a middleware may make up a name for each request. */
const MOST_AGENTS = 32;

interface Parts extends DownloadParts, Uses<"settings" | "scheduler"> {
  robotsSources: readonly (RobotsSource | undefined)[];
}

interface Known extends RobotsFile {
  freshUntilMs: number;
  /** By user agent. Nearly always there is one. */
  readonly rules: Map<string, RobotsRules>;
}

/** Each origin's robots.txt: fetched once, through the gate, and refreshed daily. */
export class Robots {
  readonly #known = new WeakMap<Origin, Known>();
  /** The answer that gave the rules, until the request that was for that very file takes it. */
  readonly #spare = new WeakMap<Origin, WholeResponse>();
  readonly #loading = new Map<Origin, Promise<void>>();

  constructor(
    private readonly parts: Parts,
    private readonly fetch: Fetch,
    /** What any page's response must pass, though it was not sent for. */
    private readonly count: FetchStep,
  ) {}

  /**
   * Skips a request that the rules disallow, loading them first if need be. If a middleware sends it
   * elsewhere, as through a scraping service, the rules are still those of the site that was asked for.
   */
  readonly step: FetchStep = (call, next) => {
    const { sites, clock } = this.parts;
    const origin = call.asked ? sites.origin(originOf(call.asked.url)) : call.origin;
    const isFresh = clock.now() < (this.#known.get(origin)?.freshUntilMs ?? 0);
    if (isFresh) return this.#ifAllowed(origin, call, next);
    return this.#awaitRules(origin, call).then(() => this.#ifAllowed(origin, call, next));
  };

  #ifAllowed(origin: Origin, call: Call, next: Fetch): Promise<Download> {
    const { request, asked = request } = call;
    const { url } = call.origin === origin ? request : asked;
    if (!this.#rulesFor(origin, request).allows(url))
      return Promise.reject(new SkipError("robots", asked));
    const wire = this.#spare.get(origin);
    if (!wire || !asksForFile(call, origin)) return next(call);
    this.#spare.delete(origin);
    call.turn?.end();
    return this.count(call, async () => ({ response: responseOf(request, wire), wire }));
  }

  /** While the rules are unreachable, everything counts as disallowed. */
  async #awaitRules(origin: Origin, call: Call): Promise<void> {
    const { request, turn, asked } = call;
    // Going back to the queue would take a request through the middleware twice.
    const canGoBack = turn && !asked;
    // One request of the queue waits for the rules, and keeps the others in the queue meanwhile.
    if (canGoBack && this.#loading.has(origin)) throw new Postponed(request);
    if (canGoBack) turn.lockOrigin();
    const unlock = this.parts.scheduler.lock(origin);
    try {
      await this.#load(origin, call);
      this.#rulesFor(origin, request);
    } catch (error) {
      if (!(error instanceof DownloadError)) throw error;
      const { kind, message, cause, isRetryable } = error;
      throw new DownloadError(kind, message, {
        request: requestOf(request),
        cause,
        isRetryable,
        isHostWide: true,
      });
    } finally {
      unlock();
    }
    // Its turn has gone on robots.txt.
    if (canGoBack) throw new Postponed(request);
  }

  #load(origin: Origin, call: Call): Promise<void> {
    let loading = this.#loading.get(origin);
    if (loading) call.turn?.end();
    else {
      loading = this.#refresh(origin, call).finally(() => this.#loading.delete(origin));
      this.#loading.set(origin, loading);
    }
    return loading;
  }

  async #refresh(origin: Origin, call: Call): Promise<void> {
    const { clock, robotsSources } = this.parts;
    const request = this.#requestFor(origin, call);
    const fileFor = compose(robotsSources, (ask) => downloadRobots(ask, this.fetch, this.parts));
    try {
      const { body, freshUntilMs, wire } = await fileFor({ origin, request, turn: call.turn });
      if (wire && asksForFile(call, origin)) this.#spare.set(origin, wire);
      this.#known.set(origin, { body, freshUntilMs, rules: new Map() });
    } catch (error) {
      const old = this.#known.get(origin);
      if (!old || !(error instanceof DownloadError)) throw error;
      old.freshUntilMs = clock.now() + STALE_FOR_MS;
    }
  }

  /** The rules for the name under which the request goes. The longest delay of any name holds for all. */
  #rulesFor(origin: Origin, request: RequestRecord): RobotsRules {
    const { name, domain } = origin;
    const known = this.#known.get(origin)!;
    const agent = userAgentFor(request, this.parts.settings, domain.key);
    let rules = known.rules.get(agent);
    if (rules) return rules;
    if (known.rules.size >= MOST_AGENTS) known.rules.clear();
    known.rules.set(agent, (rules = parseRobots(known.body, agent)));
    const delayMs = Math.max(...[...known.rules.values()].map((each) => each.delayMs));
    if (delayMs > 0) (domain.robotsDelaysMs ??= new Map()).set(name, delayMs);
    else domain.robotsDelaysMs?.delete(name);
    this.parts.scheduler.change(domain, () => domain.throttles.setRobotsDelay(name, delayMs));
    return rules;
  }

  /** By the route that the call's request would take. */
  #requestFor(origin: Origin, { request: sent, asked = sent }: Call): RequestRecord {
    return {
      url: `${origin.name}/robots.txt`,
      timeoutMs: Math.min(this.parts.settings.timeoutMs, LONGEST_TIMEOUT_MS),
      maxResponseSize: MOST_ROBOTS_BYTES,
      acceptTypes: [],
      headers: { "user-agent": userAgentFor(sent, this.parts.settings, origin.domain.key) },
      proxy: sent.proxy,
      publicOnly: sent.publicOnly,
      homeOrigin: asked.homeOrigin,
    };
  }
}

/** As a `SitemapSpider` does, and with nothing of its own that could change the answer. */
function asksForFile({ request, sink }: Call, origin: Origin): boolean {
  const { url, method = "GET", headers, cookieJar } = request;
  return url === `${origin.name}/robots.txt` && method === "GET" && !headers && !cookieJar && !sink;
}
