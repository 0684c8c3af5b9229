import type { DomainSettings, Settings } from "@crawl/core/internal";
import { claimJob, ownerOf } from "../owner.js";
import { checkRetry } from "../pass.js";
import type { StoreOptions } from "../store.js";
import type { JobRecord } from "./summary.js";

/** Asks the server to open a job, or to make it. The server changes nothing while it gives `found`. */
export type OpenJob = (request: object) => Promise<{
  /** Whose job it is. The next request repeats this, with the worker's decision. */
  found?: { owner: string; isFinished: boolean; isInUse: boolean };
  job?: JobRecord;
  /** This worker began the pass. */
  isNew: boolean;
  /** How many workers are running, and the job's limits until now. */
  others: number;
  limits?: string;
}>;

/** Opens the job unless it is another crawl's, and warns where its workers would not act as one. */
export async function joinJob(
  { spider, settings, options, log }: StoreOptions,
  open: OpenJob,
): Promise<{ record: JobRecord; isNew: boolean }> {
  const { recrawl, retryFailed, job: name = settings.name } = options;
  const [owner, own] = [await ownerOf(spider, options), declaredLimits(settings)];
  const request = {
    recrawl,
    retryFailed,
    owner: JSON.stringify(owner),
    limits: JSON.stringify(own),
  };
  const words = { title: `The job "${name}"`, elsewhere: "give it a name of its own with --job" };
  let opened = await open(request);
  while (opened.found) {
    const { found } = opened;
    const job = { ...found, ...words, owner: JSON.parse(found.owner) };
    opened = await open({ ...request, found, addsStarts: claimJob(job, owner, options, log) });
  }
  const { job, isNew, others, limits } = opened;
  if (retryFailed) checkRetry(job?.pass);

  const differing = limits ? differences(own, JSON.parse(limits)).join(", ") : "";
  const outcome =
    others > 0
      ? "Each domain keeps to the limits of the worker that holds it, so give all workers the same."
      : "No other worker is running, so these are the job's limits from now on.";
  if (differing) log.warn(`This worker's limits differ from the job's: ${differing}. ${outcome}`);
  for (const { name } of settings.throttles.filter(({ scope }) => scope === "crawl"))
    log.warn(`The crawl-wide throttle "${name}" holds for each worker. Only rateLimit spans them.`);
  return { record: job!, isNew };
}

/** The limits that all the workers of a job should agree on, by the names that users know. */
function declaredLimits(settings: Settings): Record<string, unknown> {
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
function differences(own: Record<string, unknown>, jobs: Record<string, unknown>): string[] {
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
