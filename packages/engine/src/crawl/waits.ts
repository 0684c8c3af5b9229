import type { Context } from "../context/context.js";
import type { Outages } from "../download/outages.js";
import type { Hold } from "../throttles/throttle-stack.js";
import { alarm } from "../time/alarms.js";
import type { Retries } from "../visit/retries.js";

const LONG_WAIT_MS = 30_000;

interface Wait {
  readonly hold: Hold;
  /** The domain or origin that waits. */
  readonly who: string;
}

/** Watches a crawl that can only wait: it announces a long wait, and ends one that passes `maxWait`. */
export class Waits {
  readonly #context: Context;
  readonly #outages: Outages;
  readonly #retries: Retries;
  readonly #deadline = alarm(() => this.#context.scheduler.wake());
  #successesSeen = 0;
  #stuckSinceMs: number | undefined;
  #announcedUntilMs = 0;

  constructor(context: Context, outages: Outages, retries: Retries) {
    this.#context = context;
    this.#outages = outages;
    this.#retries = retries;
  }

  /** Call it whenever nothing is on the wire, and whatever is under way waits for a permit. */
  look(): void {
    const { clock, alarms, settings, ending } = this.#context;
    const nowMs = clock.now();
    if (this.#outages.successes > this.#successesSeen) this.#stuckSinceMs = undefined;
    this.#successesSeen = this.#outages.successes;

    let first: Wait | undefined;
    let areAllPauses = true;
    for (const wait of this.#waits()) {
      const isPause = wait.hold.isPause || wait.hold.untilMs === Infinity;
      if (!isPause && wait.hold.untilMs < nowMs + LONG_WAIT_MS) return;
      areAllPauses &&= isPause;
      if (!first || wait.hold.untilMs < first.hold.untilMs) first = wait;
    }
    if (!first) return;

    if (areAllPauses) {
      const deadlineMs = (this.#stuckSinceMs ??= nowMs) + settings.maxWaitMs;
      // A host that is down may be back at any moment, and a retry may yet lead to more work.
      const mayEndSooner = this.#context.scheduler.parked.size > 0 || this.#retries.waiting > 0;
      const isKnownLonger = first.hold.untilMs > deadlineMs && !mayEndSooner;
      if (nowMs >= deadlineMs || isKnownLonger) return ending.abort("stalled", this.#stall(first));
      alarms.set(this.#deadline, deadlineMs);
    } else {
      this.#stuckSinceMs = undefined;
    }
    if (first.hold.untilMs >= nowMs + LONG_WAIT_MS) this.#announce(first);
  }

  *#waits(): Iterable<Wait> {
    const { crawlHold, held, parked } = this.#context.scheduler;
    if (crawlHold) yield { hold: crawlHold, who: "the crawl" };
    for (const { hold, key } of held) yield { hold: hold!, who: key };
    for (const { parked: hold, name } of parked) yield { hold: hold!, who: name };
  }

  #announce({ hold: { untilMs, limit }, who }: Wait): void {
    if (untilMs === Infinity || Math.abs(untilMs - this.#announcedUntilMs) < LONG_WAIT_MS) return;
    this.#announcedUntilMs = untilMs;
    const until = new Date(untilMs).toISOString();
    this.#context.log.info(
      { limit, until },
      `Nothing can be sent until ${until}: ${limit} holds ${who}.`,
    );
  }

  #stall({ hold: { untilMs, limit }, who }: Wait): Error {
    const { job, settings } = this.#context;
    const until = untilMs === Infinity ? "with no end" : `until ${new Date(untilMs).toISOString()}`;
    const cause = limit === "outage" ? `${who} is down` : `${limit} holds ${who} ${until}`;
    const fix = job.saved
      ? "Run it again later to go on"
      : "With --state, a later run would go on from here";
    return new Error(
      `Only failing or paused domains are left, for longer than maxWait (${settings.maxWaitMs / 1000} s): ` +
        `${cause}. Requests left: ${job.pending}. ${fix}; or raise maxWait.`,
    );
  }
}
