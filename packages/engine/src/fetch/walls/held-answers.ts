import { alarm } from "../../lib/alarms.js";
import { deferred, type Deferred } from "../../lib/deferred.js";
import type { Origin } from "../../scheduler/domain.js";
import type { Uses } from "../../store/run-parts.js";
import type { Answer } from "./answer.js";

/** With nothing more on its way for this long, beyond the domain's own pace, there is no use in waiting. */
const LULL_MS = 500;

interface Held {
  readonly answer: Answer;
  /** It calls for a test by itself. The others are only kept until it is known whether one is made. */
  readonly isSuspect: boolean;
  /** How many calls had begun when it came. */
  readonly callsBegun: number;
  readonly released: Deferred;
}

/** One origin's answers that may be a wall's. They wait until a later request succeeds, or a test is made. */
export class HeldAnswers {
  callsBegun = 0;
  callsUnderWay = 0;
  isTesting = false;

  #held: Held[] = [];
  readonly #lull = alarm(() => this.#afterLull());

  constructor(
    private readonly parts: Uses<"scheduler" | "alarms" | "clock">,
    private readonly origin: Origin,
    private readonly onLull: (suspect: Answer) => void,
  ) {}

  get suspects(): number {
    return this.#held.filter(({ isSuspect }) => isSuspect).length;
  }

  /** No other answer is held, or is to be expected soon. */
  get isAlone(): boolean {
    return this.#held.length + this.callsUnderWay + this.origin.size === 0;
  }

  hold(answer: Answer, isSuspect: boolean): Promise<void> {
    const released = deferred();
    this.#held.push({ answer, isSuspect, callsBegun: this.callsBegun, released });
    this.#awaitLull();
    return this.parts.scheduler.waitFor(released);
  }

  /** Lets go of those that came before the call of this number began; by default, of all. */
  release(call = Infinity): void {
    if (this.#held.length === 0) return;
    for (const { callsBegun, released } of this.#held) if (callsBegun < call) released.resolve();
    this.#held = this.#held.filter(({ callsBegun }) => callsBegun >= call);
    if (this.#held.length === 0) this.parts.alarms.set(this.#lull, Infinity);
  }

  #awaitLull(): void {
    const { alarms, clock } = this.parts;
    const nowMs = clock.now();
    const paceMs = this.origin.size > 0 ? this.origin.domain.throttles.pace(nowMs).delayMs : 0;
    alarms.set(this.#lull, nowMs + LULL_MS + 2 * paceMs);
  }

  #afterLull(): void {
    if (this.isTesting) return;
    const suspect = this.#held.findLast(({ isSuspect }) => isSuspect);
    if (suspect) this.onLull(suspect.answer);
    else this.release();
  }
}
