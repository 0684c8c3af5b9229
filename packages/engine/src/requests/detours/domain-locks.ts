import { alarm } from "../../lib/alarms.js";
import { deferred } from "../../lib/deferred.js";
import type { Turn } from "../../scheduler/scheduler.js";
import type { Uses } from "../../store/run-parts.js";

/** A middleware can make any request wait for any other, so no request holds up the rest for longer. */
const LONGEST_HOLD_MS = 120_000;

/** Lets work on a domain go side by side, or one piece of it go alone. */
export class DomainLocks {
  /** Only the ends of the work: a `Set`'s discarded tables would keep its pages in memory. */
  readonly #underWay = new Map<string, Set<Promise<void>>>();
  /** By domain: the end of the last that has asked to go alone. */
  readonly #lastInLine = new Map<string, Promise<void>>();

  constructor(private readonly parts: Uses<"scheduler" | "alarms" | "clock">) {}

  async shared<Result>(
    domains: readonly string[],
    turn: Turn | undefined,
    work: () => Promise<Result>,
  ): Promise<Result> {
    for (let line; (line = this.#lineOf(domains));) await this.#wait(line, turn);
    const done = deferred();
    for (const domain of domains)
      this.#underWay.set(domain, (this.#underWay.get(domain) ?? new Set()).add(done.promise));
    try {
      return await work();
    } finally {
      done.resolve();
      for (const domain of domains) {
        const all = this.#underWay.get(domain)!;
        all.delete(done.promise);
        if (all.size === 0) this.#underWay.delete(domain);
      }
    }
  }

  async alone<Result>(
    domain: string,
    turn: Turn | undefined,
    work: () => Promise<Result>,
  ): Promise<Result> {
    const [before, done] = [this.#lastInLine.get(domain), deferred()];
    const end = (): void => {
      if (this.#lastInLine.get(domain) === done.promise) this.#lastInLine.delete(domain);
      done.resolve();
    };
    this.#lastInLine.set(domain, done.promise);
    try {
      if (before) await this.#wait(before, turn);
      await this.settled(domain);
      const working = work();
      await this.#bounded(working);
      return working;
    } finally {
      end();
    }
  }

  /** Waits for the shared work that is under way now. */
  async settled(domain: string): Promise<void> {
    const all = this.#underWay.get(domain);
    if (all) await this.#wait(this.#bounded(Promise.all(all)));
  }

  #lineOf(domains: readonly string[]): Promise<void> | undefined {
    if (this.#lastInLine.size === 0) return undefined;
    return domains.map((domain) => this.#lastInLine.get(domain)).find(Boolean);
  }

  #bounded(work: Promise<unknown>): Promise<unknown> {
    const { alarms, clock } = this.parts;
    const late = deferred();
    const due = alarm(() => late.resolve());
    alarms.set(due, clock.now() + LONGEST_HOLD_MS);
    return Promise.race([work, late.promise]).finally(() => alarms.set(due, Infinity));
  }

  /** Meanwhile the request takes no slot, and its queue gives no other. */
  #wait(until: Promise<unknown>, turn?: Turn): Promise<void> {
    turn?.lockOrigin();
    turn?.end();
    const over = deferred();
    void until.then(() => over.resolve());
    return this.parts.scheduler.waitFor(over);
  }
}
