import type { DomainSettings, Settings } from "@crawl/core/internal";

/** The limits that all the workers of a job should agree on, by the names that users know. */
export function declaredLimits(settings: Settings): Record<string, unknown> {
  const { perDomain, domains, throttles } = settings;
  const named = [...domains].sort(([a], [b]) => (a < b ? -1 : 1));
  return {
    ...domainLimits(perDomain),
    delayJitter: settings.delayJitter,
    rateLimit: settings.quotas,
    domains: Object.fromEntries(named.map(([key, domain]) => [key, domainLimits(domain)])),
    slowdown: settings.slowdown,
    maxPages: settings.maxPages,
    maxItems: settings.maxItems,
    obeyRobots: settings.obeyRobots,
    throttles: throttles.map(({ name }) => name),
  };
}

/** Each difference in words, as in "downloadDelay (1 here, 2 in the job)". */
export function differences(own: Record<string, unknown>, jobs: Record<string, unknown>): string[] {
  return Object.entries(own).flatMap(([name, value]) => {
    if (JSON.stringify(value) === JSON.stringify(jobs[name])) return [];
    const isPlain = typeof value !== "object" && !(jobs[name] instanceof Object);
    const values = `(${shown(value)} here, ${shown(jobs[name])} in the job)`;
    return isPlain ? `${name} ${values}` : name;
  });
}

/** An absent cap is `Infinity`, which JSON writes as null. */
const shown = (value: unknown): string => JSON.stringify(value ?? null).replace("null", "none");

function domainLimits(domain: DomainSettings): Record<string, unknown> {
  return {
    downloadDelay: domain.downloadDelayMs / 1000,
    concurrentRequestsPerDomain: domain.concurrentRequests,
    rateLimitPerDomain: domain.quotas,
    maxPagesPerDomain: domain.maxPages,
    autoThrottle: domain.autoThrottle,
  };
}
