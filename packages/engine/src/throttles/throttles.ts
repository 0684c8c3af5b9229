import type { DomainSettings, Quota, Settings } from "@crawl/core/internal";
import { backOff } from "./back-off/back-off.js";
import { concurrency } from "./declared/concurrency.js";
import { downloadDelay } from "./declared/download-delay.js";
import { slidingWindow } from "./declared/sliding-window.js";
import { tokenBucket } from "./declared/token-bucket.js";
import { userThrottle } from "./declared/user-throttle.js";
import { autoThrottle } from "./inferred/auto-throttle.js";
import { gentleStart } from "./inferred/gentle-start.js";
import { targetConcurrency } from "./inferred/target-concurrency.js";
import { FORGET_AFTER_MS, type Limit } from "./limit.js";
import { publishedBudget } from "./stated/published-budget.js";
import { publishedPolicy } from "./stated/published-policy.js";
import { retryAfter } from "./stated/retry-after.js";
import { robotsDelay } from "./stated/robots-delay.js";
import { type LimitSource, ThrottleStack } from "./throttle-stack.js";

/** No refusal cuts a rate below one request in this time. */
const LONGEST_GAP_MS = 60_000;

export interface ThrottlesOptions extends Pick<LimitSource, "announce"> {
  /** The source of jitter. Default `Math.random`. */
  random?: () => number;
}

/** The settings that a domain's limits are made from. */
export type PaceSettings = Pick<
  Settings,
  | "concurrentRequests"
  | "quotas"
  | "delayJitter"
  | "throttles"
  | "obeyRobots"
  | "maxWaitMs"
  | "slowdown"
>;
type DomainPace = Omit<DomainSettings, "headers" | "maxPages">;

/** Turns a spider's settings into the stacks of throttles that the scheduler asks. */
export class Throttles {
  readonly crawl: ThrottleStack;
  readonly #random: () => number;
  readonly #source: LimitSource;
  #groupLimits: Limit[];

  constructor(settings: Settings, { announce, random = Math.random }: ThrottlesOptions) {
    this.#random = random;
    this.#source = { announce, limitsOf: limitsFor(settings, random) };
    this.#groupLimits = groupLimits(settings);
    this.crawl = new ThrottleStack(this.#source, undefined);
  }

  /** A fresh stack at each call. */
  forDomain(key: string): ThrottleStack {
    return new ThrottleStack(this.#source, key);
  }

  /** A fresh stack for the domains that one address refuses together. */
  forGroup(address: string): ThrottleStack {
    const source = { announce: this.#source.announce, limitsOf: () => this.#groupLimits };
    return new ThrottleStack(source, `the domains at ${address}`);
  }

  /** The stacks already made follow the new settings, and keep their history. */
  change(settings: Settings): void {
    this.#source.limitsOf = limitsFor(settings, this.#random);
    this.#groupLimits = groupLimits(settings);
  }
}

function limitsFor(settings: Settings, random: () => number): LimitSource["limitsOf"] {
  const crawl = crawlLimits(settings);
  const anyDomain = domainLimits(settings, settings.perDomain, random);
  const byDomain = new Map(
    [...settings.domains].map(([key, domain]) => [key, domainLimits(settings, domain, random)]),
  );
  return (key) => (key === undefined ? crawl : (byDomain.get(key) ?? anyDomain));
}

function crawlLimits(settings: Settings): Limit[] {
  return withDistinctIds([
    concurrency("concurrentRequests", settings.concurrentRequests),
    ...settings.quotas.map((quota) => quotaLimit("rateLimit", quota)),
    ...settings.throttles.filter(({ scope }) => scope === "crawl").map(userThrottle),
  ]);
}

/** Of limits that tie, the first is named, so what the user declared comes first. */
export function domainLimits(
  settings: PaceSettings,
  domain: DomainPace,
  random: () => number,
): Limit[] {
  return withDistinctIds([
    concurrency("concurrentRequestsPerDomain", domain.concurrentRequests || Infinity),
    downloadDelay(domain.downloadDelayMs, settings.delayJitter, random),
    ...domain.quotas.map((quota) => quotaLimit("rateLimitPerDomain", quota)),
    ...settings.throttles.filter(({ scope }) => scope !== "crawl").map(userThrottle),
    ...(settings.obeyRobots ? [robotsDelay(settings.maxWaitMs)] : []),
    retryAfter,
    publishedBudget,
    publishedPolicy,
    ...[...backOffs(settings, domain), ...inferredLimits(settings, domain)].map((limit) => ({
      ...limit,
      isInferred: true,
    })),
  ]);
}

function groupLimits(settings: Settings): Limit[] {
  return backOffs(settings, { ...settings.perDomain, concurrentRequests: 0, downloadDelayMs: 0 });
}

function backOffs(settings: PaceSettings, domain: DomainPace): Limit[] {
  const declared = { cap: capOf(settings, domain), delayMs: domain.downloadDelayMs };
  const stated = { isStated: true, longestGapMs: LONGEST_GAP_MS, ...settings.slowdown };
  const inferred = domain.autoThrottle && {
    isStated: false,
    longestGapMs: domain.autoThrottle.maxDelayMs,
    factor: 0.5,
    durationMs: FORGET_AFTER_MS,
  };
  return [stated, ...(inferred ? [inferred] : [])].map((own) => backOff({ ...declared, ...own }));
}

function inferredLimits(settings: PaceSettings, domain: DomainPace): Limit[] {
  const { autoThrottle: options, downloadDelayMs, concurrentRequests, quotas } = domain;
  if (!options) return [];
  if (options.targetConcurrency !== undefined)
    return [targetConcurrency(options.targetConcurrency, options, downloadDelayMs)];
  const isDeclared =
    concurrentRequests > 0 || downloadDelayMs > 0 || quotas.length + settings.quotas.length > 0;
  return [autoThrottle(options, capOf(settings, domain)), ...(isDeclared ? [] : [gentleStart])];
}

function capOf(settings: PaceSettings, domain: DomainPace): number {
  return Math.min(settings.concurrentRequests, domain.concurrentRequests || Infinity);
}

export function quotaLimit(name: string, { burst, ...quota }: Quota): Limit {
  return burst === undefined ? slidingWindow(name, quota) : tokenBucket(name, { ...quota, burst });
}

/** Two quotas of one length, or two throttles of one name, must not share a state. */
function withDistinctIds(limits: Limit[]): Limit[] {
  const counts = new Map<string, number>();
  return limits.map((limit) => {
    if (limit.id === undefined) return limit;
    const earlier = counts.get(limit.id) ?? 0;
    counts.set(limit.id, earlier + 1);
    return earlier === 0 ? limit : { ...limit, id: `${limit.id}#${earlier}` };
  });
}
