import type { Answer, Throttle } from "@crawl/core";

/** What was inferred about a domain is kept this long after its last request: a default slowdown. */
export const FORGET_AFTER_MS = 600_000;

/** A change of pace and its reason, for the log. */
export interface Notice {
  readonly message: string;
  /** The end of the wait, if there is one. */
  readonly untilMs?: number;
}

/** A throttle that also reports its pace and its reasons. Its `name` is the one in logs and stats. */
export interface Limit<State = any> extends Throttle<State> {
  /** The key of its saved state. Default: its name. */
  readonly id?: string;
  /** A user's own: its state may differ by domain from the start, or change when it is read. */
  readonly isCustom?: boolean;
  /** A group of domains has one too, which then stands in for those of its members. */
  readonly isKeptByGroup?: boolean;
  /** It learns a pace from the sends that it sees, so it is misled if there are others. */
  readonly isInferred?: boolean;
  initialState(domain?: string): State;
  /** After a change of settings, makes its state from the old ones, if none has its `id`. */
  inherit?(states: Readonly<Record<string, unknown>>): State | undefined;
  /** By field, the defaults for entries that the initial state lacks, being `[]` or `null` there. */
  readonly entryDefaults?: Readonly<Record<string, unknown>>;
  onAnswer?(state: State, answer: Answer): Notice | void;
  /** The average time between sends that it imposes on a run of them lasting `withinMs`. */
  delayMs?(state: State, nowMs: number, withinMs: number): number;
  /** Whether `maxWait` applies to the wait that ends at `untilMs`. */
  isPause?(state: State, nowMs: number, untilMs: number): boolean;
  /** From this time on, the initial state would be just as polite. */
  forgettableAt?(state: State): number;
}
