import { STEADY_WITHIN_MS } from "../monitor.js";

/**
 * A stretch of one domain's history. It runs from one send to a later one, so its rate is the mean
 * of real gaps. Counting sends in fixed intervals would show a kept delay as broken, by rounding.
 */
export class Slice {
  fromMs: number;
  toMs: number;
  sends = 0;
  /** What is missing of its last second. Without it, a burst within a quota would look too fast. */
  paddingMs = 0;
  /** The sum of the delays in force for these sends: without long quotas, and with them. */
  allowedMs = 0;
  quotaMs = 0;
  answers = 0;
  latencyMs = 0;
  refusals: Mark | undefined;
  errors: Mark | undefined;
  pause: Pause | undefined;

  constructor(atMs: number) {
    this.fromMs = this.toMs = atMs;
  }
}

/** Events of one kind, and the time of the first. */
export interface Mark {
  atMs: number;
  count: number;
}

/** The pauses in a slice. They fill `totalMs` of the time from the first's start to the last's end. */
export interface Pause {
  fromMs: number;
  toMs: number;
  totalMs: number;
  limit: string;
}

/** About seven pixels each, in a plot. */
export const MOST_SLICES = 120;
const SHORTEST_PAUSE_MS = 500;

/** What one domain saw over time. Its slices widen as it grows, so a week fits as a minute does. */
export class Timeline {
  /** The time of the last send or answer. */
  lastEventMs: number;

  #closed: Slice[] = [];
  #open: Slice;
  #widthMs = STEADY_WITHIN_MS;
  #secondFromMs: number;
  #hasSent = false;
  #wait: Omit<Pause, "totalMs"> | undefined;

  constructor(nowMs: number) {
    this.#open = new Slice(nowMs);
    this.lastEventMs = this.#secondFromMs = nowMs;
  }

  send(nowMs: number, allowedMs: number, quotaMs: number): void {
    // A long pause gets a slice to itself, or the sends before it would seem to fall within it.
    const pausedMs = this.#waited(nowMs)?.totalMs ?? 0;
    if (pausedMs >= this.#widthMs && this.#open.sends > 0) this.#close();
    this.#endWait(nowMs);
    this.lastEventMs = nowMs;
    const open = this.#open;
    open.toMs = nowMs;
    // The first send ends no gap.
    if (!this.#hasSent) return void (this.#hasSent = true);
    open.sends++;
    open.allowedMs += allowedMs;
    open.quotaMs += quotaMs;
    open.paddingMs = Math.max(0, this.#secondFromMs + STEADY_WITHIN_MS - nowMs);
    if (open.paddingMs > 0) return;
    this.#secondFromMs = nowMs;
    if (nowMs - open.fromMs >= this.#widthMs) this.#close();
  }

  answer(nowMs: number, latencyMs: number): void {
    this.lastEventMs = nowMs;
    this.#open.answers++;
    this.#open.latencyMs += latencyMs;
  }

  mark(nowMs: number, kind: "refusals" | "errors"): void {
    this.lastEventMs = nowMs;
    (this.#open[kind] ??= { atMs: nowMs, count: 0 }).count++;
  }

  /** A pause follows from the last send or answer, whenever the scheduler comes to notice it. */
  pause(untilMs: number, limit: string): void {
    if (this.#wait && this.#wait.toMs < this.lastEventMs) this.#endWait(this.lastEventMs);
    this.#wait = { fromMs: this.#wait?.fromMs ?? this.lastEventMs, toMs: untilMs, limit };
  }

  /** The history up to now, the oldest first. */
  slices(nowMs: number): Slice[] {
    const pause = joinPauses(this.#open.pause, this.#waited(nowMs));
    return [...this.#closed, Object.assign(new Slice(nowMs), this.#open, { pause })];
  }

  #waited(nowMs: number): Pause | undefined {
    if (!this.#wait) return undefined;
    const toMs = Math.min(this.#wait.toMs, nowMs);
    const totalMs = toMs - this.#wait.fromMs;
    return totalMs < SHORTEST_PAUSE_MS ? undefined : { ...this.#wait, toMs, totalMs };
  }

  #endWait(nowMs: number): void {
    this.#open.pause = joinPauses(this.#open.pause, this.#waited(nowMs));
    this.#wait = undefined;
  }

  #close(): void {
    this.#secondFromMs = this.#open.toMs;
    this.#closed.push(this.#open);
    this.#open = new Slice(this.#open.toMs);
    while (this.#closed.length >= MOST_SLICES) {
      this.#widthMs *= 2;
      this.#closed = widened(this.#closed, this.#widthMs);
    }
  }
}

function widened(slices: Slice[], widthMs: number): Slice[] {
  const isNarrow = ({ fromMs, toMs }: Slice): boolean => toMs - fromMs < widthMs;
  const wider: Slice[] = [];
  for (const slice of slices) {
    const last = wider.at(-1);
    if (last && isNarrow(last) && isNarrow(slice))
      wider[wider.length - 1] = joinSlices(last, slice);
    else wider.push(slice);
  }
  return wider;
}

/** Two neighbours as one. */
export function joinSlices(a: Slice, b: Slice): Slice {
  return {
    fromMs: a.fromMs,
    toMs: b.toMs,
    sends: a.sends + b.sends,
    paddingMs: a.paddingMs + b.paddingMs,
    allowedMs: a.allowedMs + b.allowedMs,
    quotaMs: a.quotaMs + b.quotaMs,
    answers: a.answers + b.answers,
    latencyMs: a.latencyMs + b.latencyMs,
    refusals: joinMarks(a.refusals, b.refusals),
    errors: joinMarks(a.errors, b.errors),
    pause: joinPauses(a.pause, b.pause),
  };
}

function joinMarks(a: Mark | undefined, b: Mark | undefined): Mark | undefined {
  return a && b ? { atMs: a.atMs, count: a.count + b.count } : (a ?? b);
}

function joinPauses(a: Pause | undefined, b: Pause | undefined): Pause | undefined {
  if (!a || !b) return a ?? b;
  const { limit } = a.totalMs >= b.totalMs ? a : b;
  return { fromMs: a.fromMs, toMs: b.toMs, totalMs: a.totalMs + b.totalMs, limit };
}
