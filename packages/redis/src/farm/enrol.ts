import { randomUUID } from "node:crypto";
import { SetupError } from "@crawl/core";
import type { StorageSources } from "@crawl/engine/internal";
import { type JobFields, OPEN } from "../job/protocol.js";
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
}

/** Finds the job or makes it, and warns of whatever would make it behave unlike one crawler. */
export async function enrol(
  link: Link,
  prefix: string,
  sources: StorageSources,
): Promise<Enrolment> {
  const { settings, options, log } = sources;
  const { recrawl, retryFailed } = options;
  const own = declaredLimits(settings);
  const input = { recrawl, retryFailed, newId: randomUUID(), limits: JSON.stringify(own) };
  const { job, isNew = false, others, limits } = await link.run<Opened>(OPEN, prefix, input);
  if (!job) throw new SetupError("There are no failures to retry: this job has never run.");
  if (retryFailed && job.isRetrying !== "1")
    throw new SetupError(
      "The job is unfinished. Finish it first, by running it without --retry-failed.",
    );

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
  return { job, isNew };
}

async function mayEvict(link: Link): Promise<boolean> {
  // A user who may not ask can still crawl.
  const info = await link.use((client) => client.info("memory")).catch(() => "");
  return /^maxmemory:[1-9]/m.test(info) && /^maxmemory_policy:allkeys/m.test(info);
}
