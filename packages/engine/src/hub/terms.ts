import {
  type AutoThrottleSettings,
  type DomainSettings,
  type Quota,
  type Settings,
  settingsFor,
} from "@crawl/core/internal";
import { parse, stringify } from "devalue";
import { LRUCache } from "lru-cache";
import { concurrency } from "../throttles/declared/concurrency.js";
import type { Limit } from "../throttles/limit.js";
import { domainLimits, type PaceSettings } from "../throttles/throttles.js";

/** The limits that a crawl keeps to on one domain. */
export interface Terms extends Pick<Settings, "delayJitter" | "slowdown" | "maxWaitMs"> {
  readonly downloadDelayMs: number;
  readonly robotsDelayMs: number;
  /** The most in flight, or `Infinity`. */
  readonly cap: number;
  readonly quotas: readonly Quota[];
  readonly autoThrottle: AutoThrottleSettings | false;
  /** These two stay the crawl's own. They only tell AutoThrottle where to begin and end. */
  readonly crawlCap: number;
  readonly crawlQuotas: readonly Quota[];
}

/** The default of `concurrentRequests`, which is the most that one crawl would put on a site. */
const USUAL_CAP = 16;

/** `setLimits` replaces every domain's settings, so these are never out of date. */
const lastEncoded = new WeakMap<DomainSettings, { robotsDelayMs: number; text: string }>();
const decoded = new LRUCache<string, Terms>({ max: 1000, memoMethod: (text) => parse(text) });

export function encodeTerms(settings: Settings, domain: string, robotsDelayMs: number): string {
  const own = settingsFor(settings, domain);
  const last = lastEncoded.get(own);
  if (last?.robotsDelayMs === robotsDelayMs) return last.text;
  const text = stringify(termsOf(settings, own, robotsDelayMs));
  lastEncoded.set(own, { robotsDelayMs, text });
  return text;
}

export function decodeTerms(text: string): Terms {
  return decoded.memo(text);
}

function termsOf(settings: Settings, domain: DomainSettings, robotsDelayMs: number): Terms {
  const { downloadDelayMs, concurrentRequests, quotas, autoThrottle } = domain;
  const { delayJitter, slowdown, maxWaitMs } = settings;
  return {
    downloadDelayMs,
    delayJitter,
    robotsDelayMs,
    cap: concurrentRequests || Infinity,
    quotas,
    autoThrottle,
    slowdown,
    maxWaitMs,
    crawlCap: settings.concurrentRequests,
    crawlQuotas: settings.quotas,
  };
}

/** Terms that keep both. */
export function stricter(a: Terms, b: Terms): Terms {
  const downloadDelayMs = Math.max(a.downloadDelayMs, b.downloadDelayMs);
  const jitterOf = (terms: Terms): number =>
    terms.downloadDelayMs === downloadDelayMs ? terms.delayJitter : 0;
  return {
    downloadDelayMs,
    delayJitter: Math.max(jitterOf(a), jitterOf(b)),
    robotsDelayMs: Math.max(a.robotsDelayMs, b.robotsDelayMs),
    cap: Math.min(a.cap, b.cap),
    quotas: strictestQuotas([...a.quotas, ...b.quotas]),
    autoThrottle: stricterAutoThrottle(a.autoThrottle, b.autoThrottle),
    slowdown: {
      factor: Math.min(a.slowdown.factor, b.slowdown.factor),
      durationMs: Math.max(a.slowdown.durationMs, b.slowdown.durationMs),
    },
    maxWaitMs: Math.max(a.maxWaitMs, b.maxWaitMs),
    crawlCap: Math.max(a.crawlCap, b.crawlCap),
    crawlQuotas: a.crawlQuotas.length === 0 ? a.crawlQuotas : b.crawlQuotas,
  };
}

/** Leaves out each quota that another implies, and the later of two that are the same. */
function strictestQuotas(quotas: readonly Quota[]): Quota[] {
  return quotas.reduce<Quota[]>((kept, quota) => {
    if (kept.some((other) => implies(other, quota))) return kept;
    return [...kept.filter((other) => !implies(quota, other)), quota];
  }, []);
}

function implies(a: Quota, b: Quota): boolean {
  if (a.burst === undefined || b.burst === undefined)
    return a.burst === b.burst && a.requests <= b.requests && a.perMs >= b.perMs;
  return a.burst <= b.burst && a.requests / a.perMs <= b.requests / b.perMs;
}

function stricterAutoThrottle(
  a: Terms["autoThrottle"],
  b: Terms["autoThrottle"],
): Terms["autoThrottle"] {
  if (!a || !b) return a || b;
  const target = Math.min(a.targetConcurrency ?? Infinity, b.targetConcurrency ?? Infinity);
  return {
    startDelayMs: Math.max(a.startDelayMs ?? 0, b.startDelayMs ?? 0),
    maxDelayMs: Math.max(a.maxDelayMs, b.maxDelayMs),
    targetConcurrency: target < Infinity ? target : undefined,
  };
}

/** Nearly all domains have the same terms, and then share their limits. */
const limitsByTerms = new LRUCache<string, readonly Limit[]>({ max: 1000 });

/** The limits that a single crawl would have on these terms, but for its quotas. */
export function limitsOf(terms: Terms): readonly Limit[] {
  const key = JSON.stringify(terms);
  let limits = limitsByTerms.get(key);
  if (!limits) limitsByTerms.set(key, (limits = buildLimits(terms)));
  return limits;
}

function buildLimits(terms: Terms): Limit[] {
  const settings: PaceSettings = {
    ...terms,
    concurrentRequests: Math.max(terms.crawlCap, USUAL_CAP),
    quotas: terms.crawlQuotas,
    throttles: [],
    obeyRobots: true,
  };
  const domain = { ...terms, concurrentRequests: terms.cap < Infinity ? terms.cap : 0 };
  const limits = domainLimits(settings, domain, Math.random).filter(
    ({ name }) => name !== "rateLimitPerDomain",
  );
  // AutoThrottle leaves its ceiling to `concurrentRequests`, which binds only one crawl.
  const hasCeiling = terms.autoThrottle && terms.cap === Infinity;
  if (!hasCeiling) return limits;
  return [
    ...limits,
    { ...concurrency("autoThrottle", settings.concurrentRequests), id: "ceiling" },
  ];
}
