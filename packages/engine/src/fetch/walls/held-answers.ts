import { alarm } from "../../lib/alarms.js";
import { deferred, type Deferred } from "../../lib/deferred.js";
import type { Origin } from "../../scheduler/domain.js";
import type { Uses } from "../../store/run-parts.js";
import { type Answer, isSame } from "./answer.js";
import type { Site } from "./site.js";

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
  #held: Held[] = [];
  #callsBegun = 0;
  #callsUnderWay = 0;
  #isTesting = false;
  readonly #lull = alarm(() => this.#afterLull());

  constructor(
    private readonly parts: Uses<"scheduler" | "alarms" | "clock" | "ending">,
    private readonly origin: Origin,
    private readonly site: Site,
    private readonly makeTest: (suspect: Answer) => Promise<void>,
  ) {}

  get suspects(): number {
    return this.#held.filter(({ isSuspect }) => isSuspect).length;
  }

  /** Gives the call's number. */
  callBegins(): number {
    this.#callsUnderWay++;
    return ++this.#callsBegun;
  }

  callEnds(): void {
    this.#callsUnderWay--;
  }

  /** One test serves all that are held by the time that it ends. */
  test(suspect: Answer): void {
    if (this.#isTesting) return;
    this.#isTesting = true;
    void this.makeTest(suspect)
      .catch((error) => this.parts.ending.fail(error))
      .then(() => {
        this.#isTesting = false;
        this.release();
      });
  }

  hold(answer: Answer, isSuspect: boolean): Promise<void> {
    const released = deferred();
    this.#held.push({ answer, isSuspect, callsBegun: this.#callsBegun, released });
    this.#awaitLull();
    return this.parts.scheduler.waitFor(released);
  }

  /** Lets go of those that came before the call of this number began, unless it got the same. */
  release(call = Infinity, got?: Answer): void {
    if (this.#held.length === 0) return;
    const stays = ({ callsBegun, answer }: Held): boolean =>
      callsBegun >= call || (!!got && isSame(answer, got));
    for (const held of this.#held) if (!stays(held)) held.released.resolve();
    this.#held = this.#held.filter(stays);
    this.#awaitLull();
  }

  #awaitLull(): void {
    const { alarms, clock } = this.parts;
    const { size, domain } = this.origin;
    const nowMs = clock.now();
    if (this.#held.length === 0) return alarms.set(this.#lull, Infinity);
    // No more answers are on their way. Only a row of broken pages is worth waiting for, to share a test.
    const isQuiet = size + this.#callsUnderWay === 0;
    if (isQuiet && (this.suspects === 0 || this.site.isUntested)) return this.#afterLull();
    alarms.set(
      this.#lull,
      nowMs + LULL_MS + (size > 0 ? 2 * domain.throttles.pace(nowMs).delayMs : 0),
    );
  }

  #afterLull(): void {
    if (this.#isTesting) return;
    const suspect = this.#held.findLast(({ isSuspect }) => isSuspect);
    if (suspect) return this.test(suspect.answer);
    // An answer that is slow, or that a limit holds up, is still to come and will tell.
    const { domain, size } = this.origin;
    const isPaused = (domain.hold?.untilMs ?? Infinity) < Infinity;
    const hasMore = size + this.#callsUnderWay > 0;
    if (hasMore && (domain.inFlight > 0 || isPaused)) this.#awaitLull();
    else this.release();
  }
}
