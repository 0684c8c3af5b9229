import { alarm } from "../../lib/alarms.js";
import { deferred, type Deferred } from "../../lib/deferred.js";
import type { Uses } from "../../store/run-parts.js";
import { type Entry, logIn, type LogInParts } from "./log-in.js";
import type { Login } from "./login.js";
import { type Ask, Witness } from "./witness.js";

/** Between the attempts at a login that meets an outage. After those, there is one a minute. */
const PAUSES_MS = [1000, 4000, 15_000];
const MINUTE_MS = 60_000;
const MOST_PER_MINUTE = 6;
/** So many logins in a row that were of no use, or whose password got a block page, are not chance. */
const MOST_IN_VAIN = 2;
const FIRST_DOUBT_MS = 10 * MINUTE_MS;
const REFUSED =
  "Logging in again has not helped. The password may have changed, or the login may take more than one step.";

export interface RenewalParts extends LogInParts, Uses<"log" | "clock" | "alarms" | "scheduler"> {}

/** A request that has been asked for the login. */
export interface Demand {
  readonly origin: string;
  readonly ask: Ask;
  /** Its page used to work. */
  readonly isTest: boolean;
  /** Sends it again, if that may be done. */
  readonly isLetIn: (() => Promise<boolean>) | undefined;
}

/** When one login is made again: once for all who need it, with nothing else under way, and seldom enough to lock no account. */
export class Renewal {
  readonly witness: Witness;
  /** How many have ended. */
  count = 0;
  /** The last found the session alive, and made no login. */
  wasNeedless = false;

  #underWay: Promise<unknown> | undefined;
  #failure: { reason: string; untilMs: number } | undefined;
  #inVain = { futile: 0, blocked: 0 };
  #doubtUntilMs = 0;
  readonly #lastLoginsMs: number[] = [];
  #sending = 0;
  #drained: Deferred | undefined;

  constructor(
    private readonly parts: RenewalParts,
    private readonly login: Login,
  ) {
    this.witness = new Witness(login);
  }

  /** The jar's requests wait meanwhile. */
  get isUnderWay(): boolean {
    return this.#underWay !== undefined;
  }

  /** Why no login can be made now. */
  get failure(): string | undefined {
    const { reason, untilMs = 0 } = this.#failure ?? {};
    return this.parts.clock.now() < untilMs ? reason : undefined;
  }

  /** Logins have been of no use lately, and there is no witness to say when one would be. */
  get isInDoubt(): boolean {
    return !this.witness.isKnown && this.parts.clock.now() < this.#doubtUntilMs;
  }

  /** An answer that is still on its way could replace the new session's cookie with a guest's. */
  async track<Result>(sending: Promise<Result>): Promise<Result> {
    this.#sending++;
    try {
      return await sending;
    } finally {
      if (--this.#sending === 0) this.#drained?.resolve();
    }
  }

  /** Resolves once none is under way. */
  async settled(): Promise<void> {
    while (this.#underWay) await this.#underWay;
  }

  async run(demand: Demand): Promise<void> {
    const running = this.#run(demand).finally(() => {
      this.count++;
      this.#underWay = undefined;
    });
    this.#underWay = running.catch(() => {});
    await running;
  }

  async #run({ origin, ask, isTest, isLetIn }: Demand): Promise<void> {
    const { log, clock } = this.parts;
    if (this.#sending > 0) await (this.#drained = deferred()).promise;
    const wasAlive = (await this.witness.testify(ask)) ?? (isTest ? false : undefined);
    this.wasNeedless = wasAlive === true;
    if (wasAlive) return;

    await this.#pace(origin);
    log.info({ origin }, `Logging in to ${origin} again.`);
    const entry = await this.#enter(ask);
    if (entry.type === "failed") {
      this.witness.forget(); // Behind a ban, any page looks like one for members.
      const forMs = this.#inVain.blocked < MOST_IN_VAIN ? MINUTE_MS : Infinity;
      return this.#fail(origin, `Could not log in again. ${entry.reason}`, forMs);
    }
    if (entry.type === "refused") return this.#fail(origin, REFUSED, Infinity);
    if ((await isLetIn?.()) || (wasAlive === false && (await this.witness.testify(ask)))) {
      this.#inVain = { futile: 0, blocked: 0 };
      this.#failure = undefined;
    } else if (wasAlive === false && entry.type === "posted") this.#fail(origin, REFUSED, Infinity);
    else if (++this.#inVain.futile >= MOST_IN_VAIN)
      this.#doubtUntilMs = clock.now() + FIRST_DOUBT_MS * 2 ** (this.#inVain.futile - MOST_IN_VAIN);
  }

  async #pace(origin: string): Promise<void> {
    const { log, clock } = this.parts;
    const isFull = this.#lastLoginsMs.length === MOST_PER_MINUTE;
    const dueMs = isFull ? this.#lastLoginsMs.shift()! + MINUTE_MS : 0;
    if (dueMs > clock.now()) {
      const cause = `${MOST_PER_MINUTE} sessions have ended within a minute, so the next login waits.`;
      log.warn({ origin }, `${cause} Does the spider follow a link that logs out?`);
      await this.#waitUntil(dueMs);
    }
    this.#lastLoginsMs.push(clock.now());
  }

  async #enter(ask: Ask): Promise<Entry> {
    const { clock } = this.parts;
    for (const pausesMs = this.#failure ? [] : [...PAUSES_MS]; ;) {
      const entry = await logIn(this.login, ask, this.parts);
      if (entry.type !== "failed" || !entry.isOutage) return entry;
      if (entry.wasHeard) this.#inVain.blocked++;
      if (pausesMs.length === 0 || this.#inVain.blocked >= MOST_IN_VAIN) return entry;
      await this.#waitUntil(clock.now() + pausesMs.shift()!);
    }
  }

  #waitUntil(atMs: number): Promise<void> {
    const due = deferred();
    this.parts.alarms.set(alarm(due.resolve), atMs);
    return this.parts.scheduler.waitFor(due);
  }

  #fail(origin: string, reason: string, forMs: number): void {
    if (reason !== this.#failure?.reason) this.parts.log.warn({ origin }, reason);
    this.#failure = { reason, untilMs: this.parts.clock.now() + forMs };
  }
}
