import type { Quota, Settings } from "@crawl/core/internal";

/** A quota, or a cap on the requests in flight, under the name that users know. */
type Rule = { name: string } & (Quota | { cap: number });

/** The limits that a send must keep to within one scope of the ledger. */
export interface Demand {
  scope: string;
  rules: Rule[];
}

export const CRAWL_SCOPE = "crawl";

export function crawlDemands({ quotas }: Settings): Demand[] {
  const rules = quotas.map((quota) => ({ name: "rateLimit", ...quota }));
  return rules.length > 0 ? [{ scope: CRAWL_SCOPE, rules }] : [];
}

/** Even with no rules, the send counts against those of other spiders. */
export function domainDemand({ domains, perDomain }: Settings, domain: string): Demand {
  const { downloadDelayMs, concurrentRequests, quotas } = domains.get(domain) ?? perDomain;
  const rules: Rule[] = quotas.map((quota) => ({ name: "rateLimitPerDomain", ...quota }));
  if (downloadDelayMs > 0)
    rules.push({ name: "downloadDelay", requests: 1, perMs: downloadDelayMs });
  if (concurrentRequests > 0)
    rules.push({ name: "concurrentRequestsPerDomain", cap: concurrentRequests });
  return { scope: `domain:${domain}`, rules };
}
