import type { Answer } from "@crawl/core";
import { type Quota, type Settings, settingsFor } from "@crawl/core/internal";
import type { Logger } from "pino";
import type { Ending } from "../lib/ending.js";
import { marginMs } from "../throttles/spacing.js";
import { retryAfter } from "../throttles/stated/retry-after.js";
import { ROBOTS_DELAY } from "../throttles/stated/robots-delay.js";
import type { Hold } from "../throttles/throttle-stack.js";
import { describeDuration } from "../throttles/wording.js";
import { Domain } from "./domain.js";
import type { Gate } from "./gate.js";
import type { Permit, PermitWatcher } from "./permit.js";
import type { Scheduler } from "./scheduler.js";
import type { Scope } from "./scope.js";

/** A quota, or a cap on the requests in flight, under the name that users know. */
type Rule = { name: string } & ((Quota & { marginMs: number }) | { cap: number });

/** Records the sends of several crawls, and holds each crawl's own rules against all of them. */
export interface SendLog {
  /** Gives a ticket for one send, or else the waits. A scope is "crawl" or "domain:NAME". */
  ask(rules: Record<string, Rule[]>): Promise<LogTicket | ScopeWait[]>;
}

interface LogTicket {
  sent(): void;
  /** The site asked for a pause of this length. */
  pause(waitMs: number): void;
  release(): void;
}

/** Permission for one send from whoever keeps shared limits. Until it is sent, it counts as happening now. */
export type Ticket = Required<Omit<PermitWatcher, "revokes">>;

export interface Wait {
  readonly waitMs: number;
  readonly limit: string;
  readonly isPause: boolean;
}

interface ScopeWait extends Omit<Wait, "isPause"> {
  scope: string;
}

interface Parts {
  settings: Settings;
  scheduler: Scheduler;
  ending: Ending;
  log: Logger;
}

/** A wait of this length could be taken for a hang. */
const LONG_WAIT_MS = 10_000;
/** A year. robots.txt may give any number, and the log's keys must be able to expire. */
const LONGEST_GAP_MS = 365 * 86_400_000;

/**
 * Gets a permit, and then a ticket for it. An `ask` that gives none has imposed a wait, and the
 * permit is given back, so that no slot is held meanwhile.
 */
export async function permitWithTicket(
  getPermit: () => Promise<Permit>,
  ask: () => Promise<Ticket | undefined>,
  ending: Ending,
): Promise<Permit> {
  for (;;) {
    const permit = await getPermit();
    const asking = ask();
    const ticket = await ending.unlessStopped(asking).catch((error) => {
      permit.release();
      asking.then((late) => late?.onRelease()).catch(() => {});
      ending.fail(error);
      throw ending.signal.reason;
    });
    if (ticket) {
      permit.watch(ticket);
      return permit;
    }
    permit.release();
  }
}

/** Holds a domain, or the whole crawl, for a shared limit. */
export function imposeWait(
  { scheduler, log }: Parts,
  scope: Scope,
  { waitMs, limit, isPause }: Wait,
): Hold {
  const nowMs = scheduler.clock.now();
  if (waitMs >= LONG_WAIT_MS && (scope.imposed?.untilMs ?? 0) <= nowMs) {
    const about = { domain: scope instanceof Domain ? scope.key : undefined, limit };
    log.info(about, `waiting ${describeDuration(waitMs)} for ${limit}, which is shared`);
  }
  const hold = { untilMs: nowMs + waitMs, limit, isPause };
  scheduler.impose(scope, hold);
  return hold;
}

/** Asks the log for each send that `inner` allows. */
export function sharedLimits(
  inner: Gate,
  sendLog: SendLog,
  shares: "rateLimit" | "all",
  parts: Parts,
): Gate {
  const { settings, scheduler, ending } = parts;
  const { clock, crawl } = scheduler;
  let lastAsk: Promise<Ticket | undefined> = Promise.resolve(undefined);

  async function ask(domain: Domain): Promise<Ticket | undefined> {
    const answer = await sendLog.ask(rulesOf(settings, shares === "all" ? domain : undefined));
    if (!Array.isArray(answer)) return ticketOf(answer);
    for (const { scope, waitMs, limit } of answer) {
      const isPause = limit === retryAfter.name;
      imposeWait(parts, scope === "crawl" ? crawl : domain, { waitMs, limit, isPause });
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
    permit(domain, turn) {
      const getPermit = (): Promise<Permit> => inner.permit(domain, turn);
      if (shares === "rateLimit" && settings.quotas.length === 0) return getPermit();
      return permitWithTicket(getPermit, () => askInOrder(domain), ending);
    },
  };
}

/** The longest gap that the crawl has read in a robots.txt of the domain, or 0. */
export function robotsDelayOf({ robotsDelaysMs }: Domain): number {
  return Math.min(Math.max(0, ...(robotsDelaysMs?.values() ?? [])), LONGEST_GAP_MS);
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
  if (domain.robotsDelaysMs?.size)
    rules.push(ruleOf(ROBOTS_DELAY, { requests: 1, perMs: robotsDelayOf(domain) }));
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

function ticketOf(ticket: LogTicket): Ticket {
  return {
    onSent: () => ticket.sent(),
    onAnswer: (answer) => reportPause(ticket, answer),
    onRelease: () => ticket.release(),
  };
}

function reportPause(ticket: LogTicket, answer: Answer): void {
  const state = retryAfter.initialState();
  retryAfter.onAnswer!(state, answer);
  if (state.untilMs > answer.nowMs) ticket.pause(state.untilMs - answer.nowMs);
}
