import { randomUUID } from "node:crypto";
import { checkRetry, claimJob, ownerOf, type StoreOptions } from "@crawl/engine/internal";
import { type JobFields, OPEN } from "../job/protocol.js";
import { LEASE_MS } from "../job/session.js";
import type { Link } from "../server/link.js";
import { declaredLimits, differences } from "./declared-limits.js";

export interface Enrolment {
  job: JobFields;
  /** This worker began the pass. */
  isNew: boolean;
}

interface Opened extends Partial<Enrolment> {
  others: number;
  /** The job's limits until now. */
  limits?: string;
  /** In place of all else: whose job it is, for the worker to judge before it is let in. */
  found?: { owner: string; isFinished: boolean; isInUse: boolean };
}

/** Finds the job or makes it, and warns of whatever would make it behave unlike one crawler. */
export async function enrol(link: Link, prefix: string, sources: StoreOptions): Promise<Enrolment> {
  const { settings, options, log } = sources;
  const own = declaredLimits(settings);
  const {
    job,
    isNew = false,
    others,
    limits,
  } = await open(link, prefix, sources, JSON.stringify(own));
  if (options.retryFailed || !job)
    checkRetry(job && { isFinished: false, isRetrying: job.isRetrying === "1" });

  const differing = limits ? differences(own, JSON.parse(limits)).join(", ") : "";
  const outcome =
    others > 0
      ? "Each domain keeps to the limits of the worker that holds it, so give all workers the same."
      : "No other worker is running, so these are the job's limits from now on.";
  if (differing) log.warn(`This worker's limits differ from the job's: ${differing}. ${outcome}`);
  for (const { name } of settings.throttles.filter(({ scope }) => scope === "crawl"))
    log.warn(`The crawl-wide throttle "${name}" holds for each worker. Only rateLimit spans them.`);
  if (await mayEvict(link))
    log.warn(
      "This Redis evicts keys when it is full, which would lose requests. Set maxmemory-policy noeviction.",
    );
  return { job: job!, isNew };
}

async function open(
  link: Link,
  prefix: string,
  { spider, settings, options, log, leaseMs = LEASE_MS }: StoreOptions,
  limits: string,
): Promise<Opened> {
  const { recrawl, retryFailed, job: name = settings.name } = options;
  const own = await ownerOf(spider, options);
  const owner = JSON.stringify(own);
  const input = { recrawl, retryFailed, newId: randomUUID(), limits, owner, leaseMs };
  const words = { title: `The job "${name}"`, elsewhere: "give it a name of its own with --job" };
  let opened = await link.run<Opened>(OPEN, prefix, input);
  while (opened.found) {
    const { found } = opened;
    const job = { ...found, ...words, owner: JSON.parse(found.owner) };
    const addsStarts = claimJob(job, own, options, log);
    opened = await link.run<Opened>(OPEN, prefix, { ...input, found, addsStarts });
  }
  return opened;
}

async function mayEvict(link: Link): Promise<boolean> {
  // A user who may not ask can still crawl.
  const info = await link.use((client) => client.info("memory")).catch(() => "");
  return /^maxmemory:[1-9]/m.test(info) && /^maxmemory_policy:allkeys/m.test(info);
}
