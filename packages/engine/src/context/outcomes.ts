import type { RequestError, SkipReason } from "@crawl/core";
import { redactUrl, requestOf, type RequestRecord } from "@crawl/core/internal";
import type { Context } from "./context.js";
import { increment } from "./stats.js";

// Nothing vanishes: whatever does not end as a page is counted and announced here.

export function countSkip(context: Context, request: RequestRecord, reason: SkipReason): void {
  const { stats, events, log } = context;
  increment(stats.totals.skipped, reason);
  if (events.isHeard("skipped")) events.emit("skipped", { request: requestOf(request), reason });
  if (reason === "duplicate") return;
  // A start request that is left out could end the crawl in silence.
  const isSurprise = !request.depth && ["offsite", "robots", "failedBefore"].includes(reason);
  const level = isSurprise && stats.totals.skipped[reason]! <= 10 ? "warn" : "debug";
  if (!log.isLevelEnabled(level)) return;
  log[level]({ url: redactUrl(request.url), reason }, `Skipped: ${SKIP_EXPLANATIONS[reason]}`);
}

export const SKIP_EXPLANATIONS: Record<SkipReason, string> = {
  duplicate: "it has been requested before",
  offsite: "its host is not in allowedDomains",
  robots: "robots.txt disallows it",
  maxDepth: "it is deeper than maxDepth",
  maxPagesPerDomain: "its domain has reached its page cap",
  acceptTypes: "its type is not in acceptTypes",
  unchanged: "it has not changed since the last pass",
  failedBefore: "earlier passes found it gone",
};

/** A start value, or a line of a list, that makes no request. */
export function countBadStart({ stats }: Context): void {
  stats.totals.lostRequestsCount++;
  stats.evidence.badStarts++;
}

export function countFailure(context: Context, error: RequestError): void {
  const { stats, events, log, settings, ending } = context;
  const { kind, request, message, cause } = error;
  const url = redactUrl(request.url);
  increment(stats.totals.failures, kind);
  if (kind === "spider") {
    stats.totals.spiderErrorsCount++;
    log.error({ url, err: cause }, message);
  } else {
    stats.totals.failedRequestsCount++;
    log.warn({ url, kind }, message);
  }
  events.emit("failed", error);
  if (++stats.thisRun.errors < settings.maxErrors) return;
  const count = `${stats.thisRun.errors} errors, which is maxErrors`;
  ending.abort("maxErrors", new Error(`There were ${count}. The last, at ${url}: ${message}`));
}
