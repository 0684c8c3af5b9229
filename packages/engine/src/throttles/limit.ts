import type { Answer, Throttle } from "@crawl/core";

/** A change of pace and its reason, for the log. */
export interface Notice {
  readonly message: string;
  /** The end of the wait, if there is one. */
  readonly untilMs?: number;
}

/** A throttle that can also account for itself. Its `name` is the one that users know. */
export interface Limit<State = any> extends Throttle<State> {
  /** The key of its saved state. Default: its name. */
  readonly id?: string;
  /** Its state may differ by domain from the start, and may change merely by being asked. */
  readonly isForeign?: boolean;
  initialState(domain?: string): State;
  /** Makes a state from those of other settings, none of which has its `id`. */
  inherit?(states: Readonly<Record<string, unknown>>): State | undefined;
  /** Completes the lists of a saved state, whose entries `initialState` has no defaults for. */
  mend?(state: State): void;
  onAnswer?(state: State, answer: Answer): Notice | void;
  /** The average time between sends that it imposes on a run of them lasting `withinMs`. */
  delayMs?(state: State, nowMs: number, withinMs: number): number;
  /** Whether `maxWait` applies to the wait that ends at `untilMs`. */
  isPause?(state: State, nowMs: number, untilMs: number): boolean;
  /** From this time on, the initial state would be just as polite. */
  forgettableAt?(state: State): number;
}
