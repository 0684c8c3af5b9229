/**
 * Every version keeps it, or an old worker and a new one would each crawl the job by itself, with
 * limits of its own. A job's format is in lua/job/format.lua.
 */
const ROOT = "crawl:v1";

/** The braces make a hash tag, which keeps all of a job's keys on one node of a cluster. */
export function jobPrefix(name: string): string {
  // The name is left with no brace, and with nothing that SCAN would take for a pattern.
  return `${ROOT}:job:{${encodeURIComponent(name).replaceAll("*", "%2A")}}:`;
}

/** One send is charged to its domain and to the whole farm at once, so they share a tag. */
export const SHARED_LIMITS_PREFIX = `${ROOT}:limits:{shared}:`;
