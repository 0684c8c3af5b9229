import type { Answer, Load } from "@crawl/core";

/** What holds the next send back, and until when. */
export interface Hold {
  /** `Infinity` waits for the next send or answer. */
  readonly untilMs: number;
  /** The limit's name, as users see it. */
  readonly limit: string;
  /** The site asked for a pause or is failing, so `maxWait` applies. Other limits are waited out. */
  readonly isPause: boolean;
}

/** The average time between sends that is in force, and the limit that sets it. */
export interface Pace {
  readonly delayMs: number;
  readonly limit: string | undefined;
}

/** All the throttles of one domain, or of the whole crawl, with their states. */
export interface ThrottleStack {
  /** The latest of the throttles' times, or `undefined` if all agree to a send now. */
  hold(nowMs: number, load: Load): Hold | undefined;
  /** With `withinMs`, it leaves out quotas that a burst of that length need not keep to. */
  pace(nowMs: number, withinMs?: number): Pace;
  onSend(nowMs: number): void;
  onAnswer(answer: Answer): void;
  /** Sets the least gap that one origin's robots.txt asks for. The slowest origin's applies. */
  setRobotsDelay(origin: string, delayMs: number): void;
  /** From this time on, if nothing more is sent, a fresh stack would be just as polite. */
  forgettableAt(nowMs: number): number;
  /** The states, as plain JSON. */
  save(): unknown;
  /**
   * Takes on saved states, which other settings or another release may have written. If they were
   * saved later than `nowMs`, by a wrong clock, they count as saved now, and it gives `true`.
   */
  restore(saved: unknown, nowMs?: number): boolean;
}
