import { Domain } from "./domain.js";
import type { Scheduler } from "./scheduler.js";
import type { Scope } from "./scope.js";

/** The limits of a domain or of the whole crawl, as a store keeps them. */
export interface LimitsNote {
  throttles?: unknown;
  /** Sends that were about to happen. After a crash, nobody knows whether they did. */
  unsent: number;
  /** A domain's origins that have given a response. */
  answered?: string[];
  /** How far off the times in `throttles` can be, if several machines keep them. */
  clockErrorMs?: number;
}

/** The note is written again after each request, and a domain can have any number of subdomains. */
const MOST_ORIGINS_SAVED = 100;

export function saveLimits(scope: Scope): LimitsNote {
  const note = { throttles: scope.throttles.save(), unsent: scope.unsent };
  if (!(scope instanceof Domain)) return note;
  return { ...note, answered: [...scope.answered].slice(0, MOST_ORIGINS_SAVED) };
}

/**
 * Loads a note, counting its `unsent` as sent at `sentAtMs`. Tells whether its times were in the
 * future and have been moved back: it must then be saved again, or each load would restart its waits.
 */
export function restoreLimits(
  scheduler: Scheduler,
  scope: Scope,
  { throttles: saved, unsent, answered = [], clockErrorMs = 0 }: LimitsNote,
  sentAtMs: number,
): boolean {
  const { throttles } = scope;
  const nowMs = scheduler.clock.now();
  const wasAhead = throttles.restore(saved, nowMs + clockErrorMs);
  if (scope instanceof Domain) {
    for (const origin of answered) scope.answered.add(origin);
    scope.robotsDelaysMs?.forEach((delayMs, origin) => throttles.setRobotsDelay(origin, delayMs));
  }
  // A difference between two machines' clocks must not shorten a wait.
  const hold = clockErrorMs > 0 && throttles.hold(nowMs - clockErrorMs, { inFlight: 0, unsent: 0 });
  if (hold && hold.untilMs < Infinity)
    scheduler.impose(scope, { ...hold, untilMs: hold.untilMs + clockErrorMs });
  for (let left = unsent; left > 0; left--) throttles.onSend(sentAtMs);
  return wasAhead;
}
