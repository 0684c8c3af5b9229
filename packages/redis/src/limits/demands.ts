import { type Quota, type Settings, settingsFor } from "@crawl/core/internal";
import { marginMs } from "@crawl/engine/internal";

/** A quota, or a cap on the requests in flight, under the name that users know. */
type Rule = { name: string } & ((Quota & { marginMs: number }) | { cap: number });

/** The limits that a send must keep to within one scope of the ledger. */
export interface Demand {
  scope: string;
  rules: Rule[];
}

export const CRAWL_SCOPE = "crawl";

export function crawlDemands({ quotas }: Settings): Demand[] {
  const rules = quotas.map((quota) => ruleOf("rateLimit", quota));
  return rules.length > 0 ? [{ scope: CRAWL_SCOPE, rules }] : [];
}

/** A send counts as happening now until it is reported, so late news would hold the others back. */
export function newsDueWithinMs({ quotas }: Settings): number {
  return Math.min(...quotas.map(refillMsOf)) / 2;
}

/** Even with no rules, the send counts against those of other spiders. */
export function domainDemand(settings: Settings, domain: string): Demand {
  const { downloadDelayMs, concurrentRequests, quotas } = settingsFor(settings, domain);
  const rules = quotas.map((quota) => ruleOf("rateLimitPerDomain", quota));
  if (downloadDelayMs > 0)
    rules.push(ruleOf("downloadDelay", { requests: 1, perMs: downloadDelayMs }));
  if (concurrentRequests > 0)
    rules.push({ name: "concurrentRequestsPerDomain", cap: concurrentRequests });
  return { scope: `domain:${domain}`, rules };
}

function ruleOf(name: string, quota: Quota): Rule {
  return { name, ...quota, marginMs: marginMs(refillMsOf(quota)) };
}

/** How long a spent quota takes to be whole again. */
function refillMsOf({ requests, perMs, burst = requests }: Quota): number {
  return (perMs * burst) / requests;
}
