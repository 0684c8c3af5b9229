import type { Answer, Load } from "@crawl/core";
import { USER_PREFIX } from "./declared/user-throttle.js";
import { withDefaults } from "./defaults.js";
import type { Limit, Notice } from "./limit.js";
import { latestEventMs, rewound } from "./rewind.js";
import { retryAfter } from "./stated/retry-after.js";
import { ROBOTS_DELAY, type RobotsDelays, setOriginDelay } from "./stated/robots-delay.js";
import { NEVER } from "./spacing.js";
import { describeDuration, describePace } from "./wording.js";

/** A wait of this length could be taken for a hang. */
const LONG_WAIT_MS = 10_000;
/** One limit's long waits, if they follow each other, are announced this far apart. */
const REMINDER_MS = 300_000;

/** What holds the next send back, and until when. */
export interface Hold {
  /** `Infinity` waits for the next send or answer. */
  readonly untilMs: number;
  /** The limit's name, as users see it. */
  readonly limit: string;
  /** The site asked for a pause or is failing, so `maxWait` applies. Other limits are waited out. */
  readonly isPause: boolean;
}

export function later(a: Hold | undefined, b: Hold | undefined): Hold | undefined {
  return b && b.untilMs > (a?.untilMs ?? -Infinity) ? b : a;
}

/** The average time between sends that is in force, and the limit that sets it. */
export interface Pace {
  readonly delayMs: number;
  readonly limit: string | undefined;
}

export interface PaceChange extends Notice {
  /** Absent for a limit on the whole crawl. */
  readonly domain: string | undefined;
  readonly limit: string;
}

/** Where a stack gets its limits, and reports to. One serves many stacks. */
export interface LimitSource {
  /** The same array for as long as the settings stay the same. */
  limitsOf(domain: string | undefined): readonly Limit[];
  announce: (change: PaceChange) => void;
}

/** A broad crawl queues very many domains. Until one is contacted, it needs no states of its own. */
const sharedStates = new WeakMap<readonly Limit[], unknown[]>();

/** The throttles of one domain, or of the whole crawl. It holds the states; the limits are shared. */
export class ThrottleStack {
  #limits: readonly Limit[] = [];
  #states: unknown[] = [];
  #isUntouched = true;
  #hasCededInferred = false;
  /** The time of the last send or answer, which dates the saved states. */
  #changedAtMs = NEVER;
  #announcedWait: { limit: string; atMs: number; untilMs: number } | undefined;

  constructor(
    private readonly source: LimitSource,
    private readonly domain: string | undefined,
  ) {}

  /** It has seen a send or an answer, in this run or in one that it was restored from. */
  get hasHistory(): boolean {
    return this.#changedAtMs > NEVER;
  }

  get retryAfterEndsAt(): number {
    const index = this.#current().indexOf(retryAfter);
    return (this.#states[index] as { untilMs: number }).untilMs;
  }

  /** The latest of the throttles' times, or `undefined` if all agree to a send now. */
  hold(nowMs: number, load: Load): Hold | undefined {
    const limits = this.#current();
    let untilMs = nowMs;
    let latest = -1;
    for (let index = 0; index < limits.length; index++) {
      if (this.#hasCededInferred && limits[index]!.isInferred) continue;
      const atMs = limits[index]!.nextSendAt(this.#states[index], nowMs, load);
      if (atMs <= untilMs) continue;
      untilMs = atMs;
      latest = index;
    }
    const limit = limits[latest];
    if (!limit) return undefined;
    if (untilMs === Infinity) {
      // With nothing under way, no send or answer will ever end this wait.
      return { untilMs, limit: limit.name, isPause: load.inFlight === 0 };
    }
    if (load.unsent === 0) this.#announceIfLong(limit.name, nowMs, untilMs);
    const isPause = limit.isPause?.(this.#states[latest], nowMs, untilMs) ?? false;
    return { untilMs, limit: limit.name, isPause };
  }

  /** With `withinMs`, it leaves out quotas that a burst of that length need not keep to. */
  pace(nowMs: number, withinMs = Infinity): Pace {
    const limits = this.#current();
    let delayMs = 0;
    let name: string | undefined;
    for (let index = 0; index < limits.length; index++) {
      const ownMs = limits[index]!.delayMs?.(this.#states[index], nowMs, withinMs) ?? 0;
      if (ownMs <= delayMs) continue;
      delayMs = ownMs;
      name = limits[index]!.name;
    }
    return { delayMs, limit: name };
  }

  onSend(nowMs: number): void {
    this.#changedAtMs = Math.max(this.#changedAtMs, nowMs);
    this.#forChange().forEach((limit, index) => limit.onSend?.(this.#states[index], nowMs));
  }

  onAnswer(answer: Answer): void {
    this.#changedAtMs = Math.max(this.#changedAtMs, answer.nowMs);
    this.#forChange().forEach((limit, index) => {
      const notice = limit.onAnswer?.(this.#states[index], answer);
      if (notice) this.#announce(limit.name, notice, answer.nowMs);
    });
  }

  /** Resets the limits that a group keeps in place of its members. */
  forgetBackOff(): void {
    this.#forChange().forEach((limit, index) => {
      if (limit.isKeptByGroup) this.#states[index] = limit.initialState();
    });
  }

  /** The inferred limits hold nothing back from now on: a stack that sees more sends has taken them over. */
  cedeInferred(): void {
    this.#hasCededInferred = true;
  }

  /** Keeps to a `Retry-After` that came to somebody else. */
  pauseUntil(untilMs: number): void {
    const index = this.#forChange().indexOf(retryAfter);
    this.#states[index] = { untilMs: Math.max(untilMs, this.retryAfterEndsAt) };
  }

  /** Sets the least gap that one origin's robots.txt asks for. The slowest origin's applies. */
  setRobotsDelay(origin: string, delayMs: number): void {
    const index = this.#forChange().findIndex((limit) => idOf(limit) === ROBOTS_DELAY);
    const state = this.#states[index] as RobotsDelays | undefined;
    if (!state || !setOriginDelay(state, origin, delayMs)) return;
    const message =
      state.slowestMs > 0
        ? `robots.txt asks for at most ${describePace(state.slowestMs)}`
        : "robots.txt no longer asks for a delay";
    this.source.announce({ domain: this.domain, limit: ROBOTS_DELAY, message });
  }

  /** From this time on, if nothing more is sent, a fresh stack would be just as polite. */
  forgettableAt(nowMs: number): number {
    return this.#current().reduce(
      (atMs, limit, index) => Math.max(atMs, limit.forgettableAt?.(this.#states[index]) ?? NEVER),
      nowMs,
    );
  }

  save(): unknown {
    this.#current();
    return JSON.parse(JSON.stringify({ ...this.#statesById(), atMs: this.#changedAtMs }));
  }

  /** Gives `true` if a wrong clock dated the states after `nowMs`. They then count as saved now. */
  restore(saved: unknown, nowMs = Infinity): boolean {
    if (typeof saved !== "object" || saved === null) return false;
    const limits = this.#forChange();
    const ours = Object.entries(saved).filter(([id]) => !id.startsWith(USER_PREFIX));
    const savedAtMs = Math.max(NEVER, latestEventMs(Object.fromEntries(ours)));
    this.#changedAtMs = Math.min(savedAtMs, nowMs);
    const isAhead = savedAtMs > nowMs;
    this.#adopt(limits, isAhead ? rewound(saved, savedAtMs, nowMs) : structuredClone({ ...saved }));
    this.#states = limits.map((limit, index) =>
      withDefaults(this.#states[index], limit.initialState(this.domain), limit),
    );
    return isAhead;
  }

  /** The limits in force. A stack catches up with changed settings when it is next used. */
  #current(): readonly Limit[] {
    const limits = this.source.limitsOf(this.domain);
    if (limits === this.#limits) return limits;
    if (this.#isUntouched && !limits.some(({ isCustom }) => isCustom)) {
      this.#states = sharedStates.get(limits) ?? limits.map((limit) => limit.initialState());
      sharedStates.set((this.#limits = limits), this.#states);
    } else {
      this.#adopt(limits, this.#isUntouched ? {} : this.#statesById());
    }
    return limits;
  }

  /** The limits in force, with states that are this stack's alone. */
  #forChange(): readonly Limit[] {
    const limits = this.#current();
    if (this.#isUntouched) this.#adopt(limits, {});
    return limits;
  }

  #adopt(limits: readonly Limit[], states: Record<string, unknown>): void {
    this.#states = limits.map(
      (limit) => states[idOf(limit)] ?? limit.inherit?.(states) ?? limit.initialState(this.domain),
    );
    this.#limits = limits;
    this.#isUntouched = false;
  }

  #statesById(): Record<string, unknown> {
    return Object.fromEntries(this.#limits.map((limit, at) => [idOf(limit), this.#states[at]]));
  }

  #announceIfLong(limit: string, nowMs: number, untilMs: number): void {
    if (untilMs - nowMs < LONG_WAIT_MS) return;
    const last = this.#announcedWait;
    if (last && untilMs < last.untilMs + LONG_WAIT_MS) return;
    if (last?.limit === limit && untilMs < last.atMs + REMINDER_MS) return;
    const message = `waiting ${describeDuration(untilMs - nowMs)} for ${limit}`;
    this.#announce(limit, { message, untilMs }, nowMs);
  }

  #announce(limit: string, notice: Notice, nowMs: number): void {
    const { untilMs } = notice;
    if (untilMs !== undefined) this.#announcedWait = { limit, atMs: nowMs, untilMs };
    this.source.announce({ domain: this.domain, limit, ...notice });
  }
}

function idOf(limit: Limit): string {
  return limit.id ?? limit.name;
}
