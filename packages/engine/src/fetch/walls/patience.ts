import type { Settings } from "@crawl/core/internal";
import type { Origin } from "../../scheduler/domain.js";
import type { Site, Wall } from "./site.js";

/** As long as a first retry waits. Each later probe waits twice as long. */
const FIRST_PROBE_MS = 500;
/** So a site that is back is found within a minute. */
const LONGEST_PROBE_GAP_MS = 60_000;
/** A site that counts refusals must see few: ten in ten minutes at most, the first burst included. */
const LONGEST_GAP_IF_REFUSED_MS = 180_000;

/** With one URL at stake it is probably mistyped, and gets what its retries would. Each other adds a little. */
const PATIENCE_FOR_ONE_MS = 7500;
const PATIENCE_PER_URL_MS = 2000;
const MOST_PATIENCE_MS = 60_000;
/** Longer than a deployment takes, and bearable each night if the list has simply ended. */
const PATIENCE_IF_LIKELY_MS = 300_000;

export function nextProbeAtMs(
  { answer, failedProbes }: Pick<Wall, "answer" | "failedProbes">,
  nowMs: number,
  { maxWaitMs }: Pick<Settings, "maxWaitMs">,
): number {
  const longestMs = answer.key === 429 ? LONGEST_GAP_IF_REFUSED_MS : LONGEST_PROBE_GAP_MS;
  const gapMs = Math.min(
    FIRST_PROBE_MS * 2 ** failedProbes,
    longestMs,
    Math.max(1000, maxWaitMs / 10),
  );
  return nowMs + gapMs;
}

/** How long a site's wall is waited for. With no end of its own, `maxWait` stalls the run in the end. */
export function patienceMs(
  origin: Origin,
  site: Site,
  settings: Settings,
  isOverdue: boolean,
): number {
  const { answer, certainty } = site.wall!;
  const { domain, name } = origin;
  const hasServed = site.hasServed || (domain.tally.pages > 0 && domain.answered.has(name));
  // Without a test, a row of failing statuses may be broken pages.
  const isSure =
    certainty === "sure" || (hasServed && answer.failure?.error) || answer.failure?.isTimed;
  if (isSure && !isOverdue) return Infinity;
  if (certainty === "likely") return Math.min(PATIENCE_IF_LIKELY_MS, settings.maxWaitMs / 2);
  if (settings.maxAttempts === 1 && !hasServed) return 0;

  const isShort = isOverdue || answer.key === "proxy" || answer.key === "dns";
  const waiting = isShort ? 0 : origin.size + (origin.waiters?.size ?? 0);
  const wantedMs =
    hasServed && !isOverdue
      ? MOST_PATIENCE_MS
      : PATIENCE_FOR_ONE_MS + waiting * PATIENCE_PER_URL_MS;
  return Math.min(wantedMs, MOST_PATIENCE_MS, settings.maxWaitMs / 2);
}
