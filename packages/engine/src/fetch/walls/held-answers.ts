import { alarm } from "../../lib/alarms.js";
import { deferred, type Deferred } from "../../lib/deferred.js";
import { withoutQuery } from "../../lib/domain-key.js";
import type { Origin } from "../../scheduler/domain.js";
import type { Uses } from "../../store/run-parts.js";
import type { Retractions } from "../retractions.js";
import { type Answer, isSame, turnsAway } from "./answer.js";
import type { Site } from "./site.js";

/** With nothing more on its way for this long, beyond the domain's own pace, there is no use in waiting. */
const LULL_MS = 500;
/** Twice what is in flight by default. A longer row of one answer has been tested, or cannot be. */
const MOST_PASSED = 32;

/** An answer that is not yet known to be real. */
interface Unproven {
  readonly answer: Answer;
  /** How many calls had begun when it came. */
  readonly callsBegun: number;
}

interface Held extends Unproven {
  /** It calls for a test by itself. The others are only kept until it is known whether one is made. */
  readonly isSuspect: boolean;
  readonly released: Deferred;
}

interface Passed extends Unproven {
  readonly retractions: Retractions;
}

/**
 * One origin's answers that may be a wall's, until a later request succeeds or a test is made. The
 * doubtful ones wait meanwhile. The others are passed on, and are taken back if need be.
 */
export class HeldAnswers {
  #held: Held[] = [];
  #passed: Passed[] = [];
  #callsBegun = 0;
  #callsUnderWay = 0;
  #isTesting = false;
  /** How often the origin has run out of work on a failure, or on a row of one answer. */
  #oddEnds = 0;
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
        this.settle();
      });
  }

  /** A good answer can `prove` others while it waits itself, so it says where it came `from`. */
  hold(answer: Answer, isSuspect: boolean, from?: { call: number; url: string }): Promise<void> {
    const released = deferred();
    this.#held.push({ answer, isSuspect, callsBegun: this.#callsBegun, released });
    if (from) this.prove(from.call, answer, from.url);
    else this.#awaitLull();
    return this.parts.scheduler.waitFor(released);
  }

  pass(answer: Answer, retractions: Retractions): void {
    const count = this.#passed.push({ answer, retractions, callsBegun: this.#callsBegun });
    if (count > MOST_PASSED) this.#passed.shift();
  }

  /** The answer that was passed on with these, unless it has proved real since. */
  unproven(retractions: Retractions | undefined): Answer | undefined {
    return this.#passed.find((passed) => passed.retractions === retractions)?.answer;
  }

  /**
   * The call of this number got a good answer, so those that came before it began, and differ, are real.
   * Not a redirect to its URL: a wall's own page works too. Nor does a login or a closed sign prove a failure real.
   */
  prove(call: number, got: Answer, url: string): void {
    // The wall may lift while its test is out, and only the test can tell whether there was one.
    if (this.#isTesting) return;
    const isUnproven = ({ callsBegun, answer }: Unproven): boolean =>
      callsBegun >= call ||
      isSame(answer, got) ||
      (answer.failure !== undefined && turnsAway(got)) ||
      (answer.type === "redirect" && answer.key === withoutQuery(url));
    this.#passed = this.#passed.filter(isUnproven);
    this.#release(isUnproven);
  }

  /** It is known now whether there is a wall. If so, what was passed on of its answers is taken back. */
  settle(): void {
    const { wall } = this.site;
    for (const { answer, retractions } of this.#passed.splice(0))
      if (wall && isSame(answer, wall.answer))
        retractions.retract().catch((error) => this.parts.ending.fail(error));
    this.#release(() => false);
  }

  get #hasMore(): boolean {
    return this.origin.size + this.origin.domain.starting + this.#callsUnderWay > 0;
  }

  #release(stays: (held: Held) => boolean): void {
    if (this.#held.length === 0) return;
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
    if (!this.#hasMore && (this.suspects === 0 || this.site.isUntested)) return this.#afterLull();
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
    const { domain } = this.origin;
    const isPaused = (domain.hold?.untilMs ?? Infinity) < Infinity;
    if (this.#hasMore && (domain.inFlight > 0 || isPaused)) return this.#awaitLull();
    // No later answer will tell, so only a test can. As elsewhere, each waits for twice as many.
    const { answer } = this.#held.at(-1)!;
    const isOdd =
      !this.#hasMore && (answer.failure || (answer.type === "page" && this.#held.length > 1));
    if (isOdd && Number.isInteger(Math.log2(++this.#oddEnds))) this.test(answer);
    else this.#release(() => false);
  }
}
