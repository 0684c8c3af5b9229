import { alarm } from "../../lib/alarms.js";
import { deferred, type Deferred } from "../../lib/deferred.js";
import type { Uses } from "../../store/run-parts.js";
import type { Fetch } from "../call.js";
import { type Entry, logIn, type LogInParts } from "./log-in.js";
import type { Login } from "./login.js";

/** Between the attempts at a login that meets an outage. */
const PAUSES_MS = [1000, 4000, 15_000];
const AFTER_FAILURE_MS = 60_000;
/** Some pages ask for the login whoever comes. After a few, only a page that used to work is believed, for a while. */
const DOUBT = { afterFutile: 2, ms: 600_000, mostLogins: 3 };
const REFUSED = "Logging in again has not helped. Its password may have changed.";

export interface RenewalParts extends LogInParts, Uses<"log" | "clock" | "alarms" | "scheduler"> {}

/** When one login is made again: once for all who need it, with nothing else under way, and never so often as to lock the account. */
export class Renewal {
  /** How many have ended. A request that was sent before one needs only to be sent again. */
  count = 0;
  /** While it is set, the jar's requests wait. */
  underWay: Promise<unknown> | undefined;

  #failure: { reason: string; untilMs: number } | undefined;
  #futile = 0;
  #doubt = { untilMs: 0, logins: 0 };
  #sending = 0;
  #drained: Deferred | undefined;

  constructor(
    private readonly parts: RenewalParts,
    private readonly login: Login,
  ) {}

  /** Why no login can be made now. */
  get failure(): string | undefined {
    return this.parts.clock.now() < (this.#failure?.untilMs ?? 0)
      ? this.#failure!.reason
      : undefined;
  }

  get isInDoubt(): boolean {
    return this.parts.clock.now() < this.#doubt.untilMs;
  }

  /** Takes one of the few logins that a time of doubt allows. */
  allowsInDoubt(): boolean {
    return ++this.#doubt.logins <= DOUBT.mostLogins;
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

  /** `isLetIn` sends the request that was turned away again. Without it, nothing shows whether the login has helped. */
  async run(origin: string, fetch: Fetch, isLetIn?: () => Promise<boolean>): Promise<void> {
    const running = this.#run(origin, fetch, isLetIn).finally(() => {
      this.count++;
      this.underWay = undefined;
    });
    this.underWay = running.catch(() => {});
    await running;
  }

  async #run(origin: string, fetch: Fetch, isLetIn?: () => Promise<boolean>): Promise<void> {
    const { log, clock } = this.parts;
    if (this.#sending > 0) await (this.#drained = deferred()).promise;
    log.info({ origin }, `Logging in to ${origin} again.`);
    const entry = await this.#enter(fetch);
    if (entry.type === "failed")
      return this.#fail(origin, `Could not log in again. ${entry.reason}`, AFTER_FAILURE_MS);
    const isIn = await isLetIn?.().catch((error) => {
      if (entry.type === "refused") this.#fail(origin, REFUSED, Infinity);
      throw error;
    });
    if (isIn) this.#futile = 0;
    else if (entry.type === "refused" || (entry.type === "unclear" && isLetIn))
      this.#fail(origin, REFUSED, Infinity);
    else if (++this.#futile >= DOUBT.afterFutile && !this.isInDoubt)
      this.#doubt = { untilMs: clock.now() + DOUBT.ms, logins: 0 };
  }

  async #enter(fetch: Fetch): Promise<Entry> {
    const { alarms, clock, scheduler } = this.parts;
    for (const pauseMs of PAUSES_MS) {
      const entry = await logIn(this.login, fetch, this.parts);
      if (entry.type !== "failed" || !entry.isOutage) return entry;
      const rested = deferred();
      alarms.set(alarm(rested.resolve), clock.now() + pauseMs);
      await scheduler.waitFor(rested);
    }
    return logIn(this.login, fetch, this.parts);
  }

  #fail(origin: string, reason: string, forMs: number): void {
    if (reason !== this.#failure?.reason) this.parts.log.warn({ origin }, reason);
    this.#failure = { reason, untilMs: this.parts.clock.now() + forMs };
  }
}
