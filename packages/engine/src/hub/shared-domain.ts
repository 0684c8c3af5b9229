import { isDeepStrictEqual } from "node:util";
import type { Load } from "@crawl/core";
import { alarm, type Alarms } from "../lib/alarms.js";
import type { Clock } from "../lib/clock.js";
import type { Wait } from "../scheduler/shared-limits.js";
import type { Limit } from "../throttles/limit.js";
import { asksToSlowDown, isServed } from "../throttles/refusal.js";
import { rewound } from "../throttles/rewind.js";
import { NEVER } from "../throttles/spacing.js";
import { ROBOTS_DELAY } from "../throttles/stated/robots-delay.js";
import { type Hold, later, ThrottleStack } from "../throttles/throttle-stack.js";
import type { Outcome, Saved } from "./link.js";
import type { Member } from "./member.js";
import { Quotas, savedSends } from "./quotas.js";
import { limitsOf, stricter, type Terms } from "./terms.js";

/** How long the others wait for a crawl that has been given robots.txt. */
const READING_MS = 100;
/** A crawl is told when its turn comes. It asks again this often all the same, which finds hung crawls. */
const ASK_AGAIN_MS = 1000;
/** A domain that was used this recently is likely to be used again. */
const LEAST_KEPT_MS = 5000;

/** Permission for one send, from when it is given until the answer has been read. */
export interface Ticket {
  readonly member: Member;
  readonly domains: readonly SharedDomain[];
  /** Until it is sent, when it was given. */
  sentAtMs: number;
}

export interface DomainParts {
  readonly clock: Clock;
  readonly alarms: Alarms;
  readonly beganAtMs: number;
}

/**
 * One domain as all the crawls use it: the throttles that a single crawl would have on the
 * strictest of their terms, and a line in which they take turns.
 */
export class SharedDomain {
  /** More than one crawl has come to it. Until then, the first one's own throttles are all it needs. */
  isShared = false;
  /** All the terms that have been declared, as one. */
  terms: Terms | undefined;

  readonly #termsOf = new Map<Member, Terms>();
  readonly #guests = new Set<Member>();
  /** A limit outlasts its crawl, or the pace would depend on which spider ran first. */
  #termsLeft: Terms | undefined;
  #limits: readonly Limit[] = [];
  readonly #throttles = new ThrottleStack({ limitsOf: () => this.#limits, announce() {} }, "");
  readonly #quotas = new Quotas();
  readonly #flying = new Set<Ticket>();
  readonly #unsent = new Set<Ticket>();
  #usedAtMs = NEVER;
  /** When the state of its throttles was saved. `Infinity` once they know of this command's sends. */
  #savedAtMs = NEVER;

  /** The crawls that wait, in order, each with its own key for the domain. */
  readonly #line = new Map<Member, string>();
  /** Until when a send is kept for each crawl whose turn has come. */
  readonly #called = new Map<Member, number>();
  /** Until when each crawl that is reading robots.txt has to name its `Crawl-delay`. */
  readonly #reading = new Map<Member, number>();
  #lastHold: Hold | undefined;
  /** It has asked for a pause, and has served nothing since. */
  #isFailing = false;
  readonly #alarm = alarm(() => this.#callNext());

  constructor(
    readonly key: string,
    private readonly parts: DomainParts,
    termsLeft?: Terms,
  ) {
    this.#termsLeft = termsLeft;
    if (termsLeft) this.#keepTo(termsLeft);
  }

  declare(member: Member, terms: Terms): void {
    this.#usedAtMs = this.parts.clock.now();
    const former = this.#termsOf.get(member);
    if (former === terms || isDeepStrictEqual(former, terms)) return;
    this.#termsOf.set(member, terms);
    member.domains.add(this);
    this.isShared ||= this.#termsOf.size > 1 || !isDeepStrictEqual(this.#termsLeft ?? terms, terms);
    const all = [...this.#termsOf.values(), ...(this.#termsLeft ? [this.#termsLeft] : [])];
    this.#keepTo(all.reduce(stricter));
  }

  /** For a crawl that knows one of its hosts under another key. Tells whether it has limits to keep here. */
  admit(member: Member): boolean {
    const isOnlyOwn = this.#termsOf.size === 1 && this.#termsOf.has(member) && !this.isShared;
    if (!this.terms || isOnlyOwn) return false;
    member.domains.add(this);
    this.#guests.add(member);
    return (this.isShared = true);
  }

  /** Takes in what an earlier run of one crawl knew: its sends, its pause, and perhaps all it had learnt. */
  recall({ throttles, nowMs: theirNowMs }: Saved): void {
    const { clock, beganAtMs } = this.parts;
    const states: Record<string, any> = rewound(throttles as object, theirNowMs, clock.now());
    this.#quotas.addEarlier(savedSends(states).filter((atMs) => atMs < beganAtMs));
    const pausedUntilMs = Math.max(this.#throttles.retryAfterEndsAt, states["Retry-After"].untilMs);
    if (states.atMs > this.#savedAtMs) {
      this.#savedAtMs = states.atMs;
      this.#throttles.restore(states);
      this.#throttles.setRobotsDelay("", this.terms!.robotsDelayMs);
    }
    this.#throttles.pauseUntil(pausedUntilMs);
  }

  /** Holds the others for a moment, since what the crawl reads may call for a longer gap. */
  awaitReader(member: Member): void {
    this.#reading.set(member, this.parts.clock.now() + READING_MS);
  }

  /** What keeps the crawl from sending now. Asking uses up its turn. */
  waitFor(member: Member): Wait | undefined {
    const nowMs = this.parts.clock.now();
    this.#reading.delete(member);
    if (!this.isShared) return undefined;
    for (const ticket of this.#flying) if (ticket.member.isSilent(nowMs)) this.#writeOff(ticket);
    const hasTurn = this.#called.delete(member);
    if (hasTurn) member.tookTurn();
    const [first = member] = this.#line.keys();
    const hold = this.#hold(nowMs);
    if (!hold && (hasTurn || first === member)) return undefined;
    const { limit, untilMs, isPause } = hold ?? { ...this.#lastHold!, untilMs: Infinity };
    if (untilMs === Infinity) return { limit, waitMs: ASK_AGAIN_MS, isPause: this.#isFailing };
    return { limit, waitMs: Math.max(untilMs - nowMs, ASK_AGAIN_MS), isPause };
  }

  lineUp(member: Member, ownKey: string): void {
    this.#line.set(member, ownKey);
    this.#callNext();
  }

  issue(ticket: Ticket): void {
    this.#line.delete(ticket.member);
    this.#flying.add(ticket);
    this.#unsent.add(ticket);
    this.#callNext();
  }

  sent(ticket: Ticket): void {
    const nowMs = (this.#usedAtMs = this.parts.clock.now());
    this.#savedAtMs = Infinity;
    this.#unsent.delete(ticket);
    this.#throttles.onSend(nowMs);
    this.#quotas.onSend(nowMs);
    this.#callNext();
  }

  answered(ticket: Ticket, outcome: Outcome): void {
    const nowMs = this.parts.clock.now();
    const load = {
      inFlight: this.#flying.size - Number(this.#flying.has(ticket)),
      unsent: this.#unsent.size - Number(this.#unsent.has(ticket)),
    };
    const answer = { ...outcome, nowMs, sentAtMs: ticket.sentAtMs, load };
    this.#throttles.onAnswer(answer);
    if (isServed(answer)) this.#isFailing = false;
    if (asksToSlowDown(answer)) {
      const retryAfterMs = Math.max(0, this.#throttles.retryAfterEndsAt - nowMs);
      for (const member of this.#termsOf.keys())
        if (member !== ticket.member)
          member.tell({ type: "pause", domain: this.key, retryAfterMs });
    }
    this.#callNext();
  }

  release(ticket: Ticket): void {
    this.#flying.delete(ticket);
    this.#unsent.delete(ticket);
    this.#callNext();
  }

  leave(member: Member): void {
    const terms = this.#termsOf.get(member);
    this.isShared = true;
    if (terms) this.#termsLeft = this.#termsLeft ? stricter(this.#termsLeft, terms) : terms;
    for (const each of [this.#termsOf, this.#guests, this.#line, this.#called, this.#reading])
      each.delete(member);
    for (const ticket of this.#flying) if (ticket.member === member) this.#writeOff(ticket);
    this.#callNext();
  }

  /** Whether nobody may send to it until some later time. */
  isWaitedFor(): boolean {
    return (this.#hold(this.parts.clock.now())?.untilMs ?? Infinity) < Infinity;
  }

  /** Whether nothing but its terms would be lost with it. */
  isIdle(nowMs: number): boolean {
    if (this.#flying.size + this.#line.size > 0) return false;
    if (nowMs < Math.max(this.#usedAtMs + LEAST_KEPT_MS, this.#quotas.forgettableAt()))
      return false;
    return this.#throttles.forgettableAt(nowMs) <= nowMs;
  }

  forget(): void {
    for (const member of [...this.#termsOf.keys(), ...this.#guests]) member.domains.delete(this);
  }

  #keepTo(terms: Terms): void {
    this.terms = terms;
    this.#limits = limitsOf(terms);
    this.#throttles.setRobotsDelay("", terms.robotsDelayMs);
    this.#quotas.set(terms.quotas);
    this.#callNext();
  }

  /** Nobody knows whether the crawl made this send, so it counts as made now. */
  #writeOff(ticket: Ticket): void {
    this.#flying.delete(ticket);
    if (this.#unsent.has(ticket)) this.sent(ticket);
  }

  #hold(nowMs: number): Hold | undefined {
    for (const [member, untilMs] of this.#called)
      if (untilMs <= nowMs && this.#called.delete(member)) member.missedTurn();
    for (const [member, untilMs] of this.#reading)
      if (untilMs <= nowMs) this.#reading.delete(member);
    const { size: called } = this.#called;
    const load: Load = { inFlight: this.#flying.size + called, unsent: this.#unsent.size + called };
    const hold =
      later(this.#throttles.hold(nowMs, load), this.#quotas.hold(nowMs, load)) ??
      (this.#reading.size > 0
        ? { untilMs: Infinity, limit: ROBOTS_DELAY, isPause: false }
        : undefined);
    if (hold?.isPause) this.#isFailing = true;
    return hold && (this.#lastHold = hold);
  }

  /** Gives the sends that may go now to the first in the line. */
  #callNext(): void {
    const { clock, alarms } = this.parts;
    const nowMs = clock.now();
    for (const [member, domain] of this.#line) {
      const hold = this.#hold(nowMs);
      if (hold) {
        const atMs = Math.min(hold.untilMs, ...this.#called.values(), ...this.#reading.values());
        return alarms.set(this.#alarm, atMs);
      }
      this.#line.delete(member);
      this.#called.set(member, nowMs + member.turnKeptMs);
      member.tell({ type: "turn", domain });
    }
    alarms.set(this.#alarm, Infinity);
  }
}
