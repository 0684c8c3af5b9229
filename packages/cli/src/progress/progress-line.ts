import type { Snapshot } from "@crawl/engine/internal";

/** The most domains, files and stuck requests, that one log line lists. */
const MAX_LISTED = 5;

const round = (value: number): number => Math.round(value * 100) / 100;
const seconds = (ms: number | undefined): number | undefined => ms && round(ms / 1000);

/** A snapshot as the fields of a log line. Times are seconds, as in the stats. */
export function progressFields(now: Snapshot): object {
  const { pages, items, errors, pending, inFlight, activeDomains } = now;
  return {
    elapsedSeconds: seconds(now.elapsedMs),
    pages,
    items,
    errors,
    pending,
    inFlight,
    requestsPerSecond: round(now.requestsPerSecond),
    secondsLeft: seconds(now.leftMs),
    activeDomains,
    domains: now.busiest.slice(0, MAX_LISTED).map((domain) => ({
      domain: domain.name,
      backlog: domain.backlog,
      requestsPerSecond: domain.requestsPerSecond && round(domain.requestsPerSecond),
      delay: seconds(domain.delayMs),
      heldBy: domain.heldBy?.name,
      heldSecondsLeft: seconds(domain.heldBy?.leftMs),
    })),
    files: now.files
      .slice(0, MAX_LISTED)
      .map((file) => ({ ...file, bytesPerSecond: Math.round(file.bytesPerSecond) })),
    stalls: now.stalls
      .slice(0, MAX_LISTED)
      .map(({ url, stage, forMs }) => ({ url, stage, seconds: seconds(forMs) })),
  };
}
