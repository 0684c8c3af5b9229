import type { RequestError, SkipReason } from "@crawl/core";
import {
  recordOf,
  redactUrl,
  requestOf,
  type RequestRecord,
  type Settings,
} from "@crawl/core/internal";
import type { Logger } from "pino";
import { originOf } from "../lib/domain-key.js";
import type { Ending } from "../lib/ending.js";
import type { Secrets } from "../secrets/secrets.js";
import type { Events } from "./events.js";
import { increment, type Stats } from "./stats.js";

export const SKIP_EXPLANATIONS: Record<SkipReason, string> = {
  duplicate: "it has been requested before",
  offsite: "its host is not in allowedDomains",
  robots: "robots.txt disallows it",
  maxDepth: "it is deeper than maxDepth",
  maxPagesPerDomain: "its domain has reached its page cap",
  acceptTypes: "its type is not in acceptTypes",
  unchanged: "it has not changed since the last pass",
  trap: "it is a page that has been seen, under a new session id or a longer path",
  failedBefore: "earlier passes found it gone",
};

/** Enough to show what is wrong, without a line for each URL of a long list. */
const MOST_WARNINGS = 10;

interface Parts {
  stats: Stats;
  events: Events;
  log: Logger;
  secrets: Secrets;
  settings: Settings;
  ending: Ending;
}

/** Nothing vanishes: whatever does not end as a page is counted and announced here. */
export class Outcomes {
  readonly #originsWithTraps = new Set<string>();

  constructor(private readonly parts: Parts) {}

  skipped(request: RequestRecord, reason: SkipReason): void {
    const { stats, events, log } = this.parts;
    increment(stats.totals.skipped, reason);
    if (events.isHeard("skipped")) events.emit("skipped", { request: requestOf(request), reason });
    if (reason === "duplicate") return;
    if (reason === "trap") return this.#warnOfTrap(request);
    // A start request that is left out could end the crawl in silence.
    const isSurprise = !request.depth && (reason === "offsite" || reason === "robots");
    const level = isSurprise && stats.totals.skipped[reason]! <= MOST_WARNINGS ? "warn" : "debug";
    if (!log.isLevelEnabled(level)) return;
    log[level]({ url: redactUrl(request.url), reason }, `Skipped: ${SKIP_EXPLANATIONS[reason]}`);
  }

  #warnOfTrap({ url }: RequestRecord): void {
    const origin = originOf(url);
    if (this.#originsWithTraps.has(origin)) return;
    this.#originsWithTraps.add(origin);
    // Without the path, which may hold the session id.
    this.parts.log.warn(
      { origin },
      `Skipping links of ${origin} that are a trap: ${SKIP_EXPLANATIONS.trap}. dontFilter overrides this.`,
    );
  }

  failed(error: RequestError): void {
    const { stats, events, log, secrets, settings, ending } = this.parts;
    // An errback or a listener may pass the message on, in an item or an alert.
    secrets.noteFailed(recordOf(error.request));
    secrets.maskError(error, 0);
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
}
