import type { Answer } from "@crawl/core";
import { type Quota, type Settings, settingsFor } from "@crawl/core/internal";
import type { Logger } from "pino";
import type { Ending } from "../lib/ending.js";
import { marginMs } from "../throttles/spacing.js";
import { retryAfter } from "../throttles/stated/retry-after.js";
import { ROBOTS_DELAY } from "../throttles/stated/robots-delay.js";
import { describeDuration } from "../throttles/wording.js";
import type { Domain } from "./domain.js";
import type { Gate } from "./gate.js";
import type { Scheduler } from "./scheduler.js";

/** A quota, or a cap on the requests in flight, under the name that users know. */
type Rule = { name: string } & ((Quota & { marginMs: number }) | { cap: number });

/** Records the sends of several crawls, and holds each crawl's own rules against all of them. */
export interface SendLog {
  /** Gives a ticket for one send, or else the waits. A scope is "crawl" or "domain:NAME". */
  ask(rules: Record<string, Rule[]>): Promise<Ticket | SharedWait[]>;
}

/** Until it is reported as sent, its send counts as happening now. */
interface Ticket {
  sent(): void;
  /** The site asked for a pause of this length. */
  pause(waitMs: number): void;
  release(): void;
}

interface SharedWait {
  scope: string;
  waitMs: number;
  limit: string;
}

/** A wait of this length could be taken for a hang. */
const LONG_WAIT_MS = 10_000;
/** A year. robots.txt may give any number, and the log's keys must be able to expire. */
const LONGEST_GAP_MS = 365 * 86_400_000;

/**
 * Asks the log for each send that `inner` allows. If it must wait, the wait is put on the domain or
 * the crawl and the permit is given back, so that no slot is held meanwhile.
 */
export function sharedLimits(
  inner: Gate,
  sendLog: SendLog,
  shares: "rateLimit" | "all",
  parts: { settings: Settings; scheduler: Scheduler; ending: Ending; log: Logger },
): Gate {
  const { settings, scheduler, ending, log } = parts;
  const { clock, crawl } = scheduler;
  let lastAsk: Promise<Ticket | undefined> = Promise.resolve(undefined);

  async function ask(domain: Domain): Promise<Ticket | undefined> {
    const answer = await sendLog.ask(rulesOf(settings, shares === "all" ? domain : undefined));
    if (!Array.isArray(answer)) return answer;
    for (const { scope: name, waitMs, limit } of answer) {
      const scope = name === "crawl" ? crawl : domain;
      if (waitMs >= LONG_WAIT_MS && (scope.imposed?.untilMs ?? 0) < clock.now()) {
        const about = { domain: scope === domain ? domain.key : undefined, limit };
        log.info(about, `waiting ${describeDuration(waitMs)} for ${limit}, which is shared`);
      }
      const isPause = limit === retryAfter.name;
      scheduler.impose(scope, { untilMs: clock.now() + waitMs, limit, isPause });
    }
    return undefined;
  }

  /** While the crawl's quota is tight, they ask one at a time, so that one refusal serves for all. */
  function askInOrder(domain: Domain): Promise<Ticket | undefined> {
    const heldUntilMs = (): number => crawl.imposed?.untilMs ?? -Infinity;
    if (clock.now() > heldUntilMs() + LONG_WAIT_MS) return ask(domain);
    return (lastAsk = lastAsk.then(() => (clock.now() < heldUntilMs() ? undefined : ask(domain))));
  }

  return {
    load: (domain) => inner.load(domain),
    changed: (domain) => inner.changed(domain),
    async permit(domain, turn) {
      for (;;) {
        const permit = await inner.permit(domain, turn);
        if (shares === "rateLimit" && settings.quotas.length === 0) return permit;
        const asking = askInOrder(domain);
        const ticket = await ending.unlessStopped(asking).catch((error) => {
          permit.release();
          asking.then((late) => late?.release()).catch(() => {});
          ending.fail(error);
          throw ending.signal.reason;
        });
        if (ticket) {
          permit.watch({
            onSent: () => ticket.sent(),
            onAnswer: (answer) => reportPause(ticket, answer),
            onRelease: () => ticket.release(),
          });
          return permit;
        }
        permit.release();
      }
    },
  };
}

/** How soon a send must be reported, or it would hold the other crawls back for nothing. */
export function reportWithinMs({ quotas }: Settings): number {
  return Math.min(...quotas.map(refillMsOf)) / 2;
}

/** A domain with no rules is named all the same, so that the send counts against other crawls'. */
function rulesOf(settings: Settings, domain: Domain | undefined): Record<string, Rule[]> {
  const crawl = settings.quotas.map((quota) => ruleOf("rateLimit", quota));
  if (domain === undefined) return { crawl };
  const { downloadDelayMs, concurrentRequests, quotas } = settingsFor(settings, domain.key);
  const rules = quotas.map((quota) => ruleOf("rateLimitPerDomain", quota));
  if (downloadDelayMs > 0)
    rules.push(ruleOf("downloadDelay", { requests: 1, perMs: downloadDelayMs }));
  if (domain.robotsDelaysMs?.size) {
    const perMs = Math.min(Math.max(...domain.robotsDelaysMs.values()), LONGEST_GAP_MS);
    rules.push(ruleOf(ROBOTS_DELAY, { requests: 1, perMs }));
  }
  if (concurrentRequests > 0)
    rules.push({ name: "concurrentRequestsPerDomain", cap: concurrentRequests });
  return { [`domain:${domain.key}`]: rules, ...(crawl.length > 0 && { crawl }) };
}

function ruleOf(name: string, quota: Quota): Rule {
  return { name, ...quota, marginMs: marginMs(refillMsOf(quota)) };
}

/** How long a spent quota takes to be whole again. */
function refillMsOf({ requests, perMs, burst = requests }: Quota): number {
  return (perMs * burst) / requests;
}

function reportPause(ticket: Ticket, answer: Answer): void {
  const state = retryAfter.initialState();
  retryAfter.onAnswer!(state, answer);
  if (state.untilMs > answer.nowMs) ticket.pause(state.untilMs - answer.nowMs);
}
