import { settingsFor } from "@crawl/core/internal";
import { type RunParts, cookieDomainOf, type Domain, type Tally } from "@crawl/engine/internal";
import type { Holdings, Tenure } from "../job/holdings.js";
import {
  COUNTS,
  type Counts,
  type DomainChange,
  type Message,
  type Reply,
} from "../job/protocol.js";
import type { Party } from "../job/session.js";
import { listOf } from "../server/script.js";
import { tallyFrom } from "./job-stats.js";

interface LimitsNote {
  throttles: unknown;
  /** Sends that were about to happen. */
  unsent: number;
  answered: string[];
  /** How far off the times in `throttles` can be. */
  clockErrorMs: number;
}

const COOKIES = "cookies/";
const MOST_UNSAVED_SENDS = 8;

/** Carries a domain's throttles, cookies and tally from each holder to the next. */
export class DomainMemory implements Party {
  readonly #context: RunParts;
  readonly #holdings: Holdings;
  readonly #cookies: RunParts["cookies"];
  readonly #clockErrorMs: number;
  readonly #adopted = new WeakMap<Domain, Tenure>();
  readonly #changed = new Set<Domain>();
  /** The part of each tally that the job has been told of. */
  readonly #reported = new WeakMap<Tally, Counts>();
  /** How many of each tenure's permits its saved throttles account for, or will once heard. */
  readonly #saved = new WeakMap<Tenure, number>();
  readonly #saving = new Map<Tenure, number>();

  constructor(context: RunParts, holdings: Holdings, clockErrorMs: number) {
    this.#clockErrorMs = clockErrorMs;
    this.#context = context;
    this.#holdings = holdings;
    this.#cookies = context.cookies;
  }

  /** Loads what the last holder left, if the domain is held and that has not been done. */
  adopt(domain: Domain): void {
    const tenure = this.#holdings.of(domain.key);
    if (!tenure || this.#adopted.get(domain) === tenure) return;
    this.#adopted.set(domain, tenure);
    const { memory, tally } = tenure.grant;
    this.#context.scheduler.change(domain, () => this.#restoreLimits(domain, memory));
    // The engine forgets an idle domain, and may meet it again within one tenure.
    if (this.#saved.has(tenure)) return;
    this.#saved.set(tenure, 0);
    for (const [field, text] of Object.entries(memory)) {
      if (field.startsWith(COOKIES)) this.#cookies.restore(field.slice(COOKIES.length), text);
    }
    const unreported = this.#takeCounts(domain.tally);
    Object.assign(domain.tally, tallyFrom(tally));
    this.#reported.set(domain.tally, { ...tally });
    for (const name of COUNTS) domain.tally[name] += unreported[name] ?? 0;
  }

  changed(domain: Domain): void {
    this.#changed.add(domain);
  }

  /** Whether a crash now would hide more sends from a quota than the next holder allows for. */
  isBehind(domain: Domain, tenure: Tenure): boolean {
    const unsaved = tenure.permits - this.#saved.get(tenure)!;
    return unsaved > (this.#mostUnsaved(domain) ?? Infinity);
  }

  speak(message: Message): void {
    const cookies = this.#takeCookies();
    for (const domain of this.#changed) {
      const change: DomainChange = { domain: domain.key, counts: this.#takeCounts(domain.tally) };
      message.changes.push(change);
      const tenure = this.#adopted.get(domain);
      const isHolder =
        tenure && (tenure.releasedIn === message || this.#holdings.of(domain.key) === tenure);
      if (!isHolder) continue;
      this.#saving.set(tenure, tenure.permits);
      change.rest = this.#restOf(domain);
      change.memory = { limits: limitsNoteOf(domain, this.#clockErrorMs), ...cookies.get(domain) };
      tenure.grant.memory = { limits: change.memory.limits! };
    }
    this.#changed.clear();
  }

  hear({ queues }: Reply): void {
    for (const [tenure, permits] of this.#saving) this.#saved.set(tenure, permits);
    this.#saving.clear();
    // Before the scheduler runs, so that it starts no request of a domain that has to wait.
    for (const { queue } of listOf(queues)) this.adopt(this.#context.sites.origin(queue).domain);
  }

  #restoreLimits(domain: Domain, memory: Record<string, string>): void {
    const { throttles } = domain;
    const note: LimitsNote | undefined = memory.limits ? JSON.parse(memory.limits) : undefined;
    const errorMs = (note?.clockErrorMs ?? 0) + this.#clockErrorMs;
    // Beyond that error, a saved time is ahead only if the server's own clock has been put back.
    const latestMs = this.#context.clock.now() + errorMs;
    if (throttles.restore(note?.throttles, latestMs)) this.changed(domain);
    for (const origin of note?.answered ?? []) domain.answered.add(origin);
    for (const [origin, delayMs] of domain.robotsDelaysMs ?? [])
      throttles.setRobotsDelay(origin, delayMs);
    if (note) this.#allowForClocks(domain, errorMs);
    if (!memory.orphaned) return;
    // Its holder died. Every send that it may have made unseen counts as made now.
    const unseen = (note?.unsent ?? 0) + (this.#mostUnsaved(domain) ?? 1);
    for (let sends = 0; sends < unseen; sends++) throttles.onSend(this.#context.clock.now());
    this.changed(domain);
  }

  /** Two workers' readings of the server's clock differ a little, which must not shorten a wait. */
  #allowForClocks(domain: Domain, errorMs: number): void {
    const earliestMs = this.#context.clock.now() - errorMs;
    const hold = domain.throttles.hold(earliestMs, { inFlight: 0, unsent: 0 });
    if (hold && hold.untilMs < Infinity)
      this.#context.scheduler.impose(domain, { ...hold, untilMs: hold.untilMs + errorMs });
  }

  /** Nothing, if the domain's limits look back no further than the last send. */
  #mostUnsaved({ key }: Domain): number | undefined {
    const { settings } = this.#context;
    const { quotas, concurrentRequests } = settingsFor(settings, key);
    if (quotas.length + settings.throttles.length === 0) return undefined;
    const allowances = quotas.map(({ requests, burst = requests }) => burst);
    return Math.min(MOST_UNSAVED_SENDS, concurrentRequests || Infinity, ...allowances);
  }

  #takeCounts(tally: Tally): Partial<Counts> {
    const reported = this.#reported.get(tally);
    this.#reported.set(tally, { ...tally });
    const counts = COUNTS.map((name) => [name, tally[name] - (reported?.[name] ?? 0)] as const);
    return Object.fromEntries(counts.filter(([, more]) => more > 0));
  }

  #restOf({ tally, throttles }: Domain): string {
    const { delayMs, limit = null } = throttles.pace(this.#context.clock.now());
    const { peakConcurrency, minGapMs, heldMs } = tally;
    return JSON.stringify({ peakConcurrency, minGapMs, heldMs, delayMs, delaySetBy: limit });
  }

  /** Changed cookies, for each changed domain that has a host that they can be sent to. */
  #takeCookies(): Map<Domain, Record<string, string>> {
    const changes = [...this.#cookies.takeChanges()];
    const byDomain = new Map<Domain, Record<string, string>>();
    for (const domain of changes.length > 0 ? this.#changed : []) {
      const sites = new Set(
        [...domain.answered].map((url) => cookieDomainOf(new URL(url).hostname)),
      );
      const own = changes.filter(([key]) => sites.has(key.slice(0, key.indexOf("/"))));
      byDomain.set(
        domain,
        Object.fromEntries(own.map(([key, text = "[]"]) => [COOKIES + key, text])),
      );
    }
    return byDomain;
  }
}

function limitsNoteOf({ throttles, unsent, answeredToNote }: Domain, clockErrorMs: number): string {
  return JSON.stringify({
    throttles: throttles.save(),
    unsent,
    answered: answeredToNote,
    clockErrorMs,
  } satisfies LimitsNote);
}
