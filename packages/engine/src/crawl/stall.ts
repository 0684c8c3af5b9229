import type { Outages } from "../fetch/outages.js";
import { alarm } from "../lib/alarms.js";
import type { WaitingRoom } from "../requests/waiting-room.js";
import type { Uses } from "../store/run-parts.js";
import type { Workers } from "../store/store.js";
import type { Hold } from "../throttles/throttle-stack.js";
import { describeDuration } from "../throttles/wording.js";

interface Parts extends Uses<"settings" | "job" | "scheduler" | "clock" | "alarms" | "ending"> {
  outages: Outages;
  waitingRoom: WaitingRoom;
  workers: Workers;
}

interface Wait {
  readonly hold: Hold;
  /** The domain or origin that waits. */
  readonly who: string;
}

/** Ends a crawl that has been left with only failing or paused domains for longer than `maxWait`. */
export class StallWatch {
  readonly #deadline = alarm(() => this.parts.scheduler.wake());
  #successesSeen = 0;
  #stuckSinceMs: number | undefined;

  constructor(private readonly parts: Parts) {}

  /** Call it whenever nothing is on the wire, and whatever is under way waits in the scheduler. */
  look(): void {
    const { clock, alarms, settings, ending, scheduler, outages, waitingRoom, workers } =
      this.parts;
    const nowMs = clock.now();
    if (outages.successes > this.#successesSeen) this.#stuckSinceMs = undefined;
    this.#successesSeen = outages.successes;

    let first: Wait | undefined;
    for (const wait of this.#waits()) {
      // A declared limit is always waited out.
      if (!wait.hold.isPause && wait.hold.untilMs < Infinity)
        return void (this.#stuckSinceMs = undefined);
      if (!first || wait.hold.untilMs < first.hold.untilMs) first = wait;
    }
    if (!first) return;

    const deadlineMs = (this.#stuckSinceMs ??= nowMs) + settings.maxWaitMs;
    // A host that is down may be back at any moment, and a retry may yet lead to more work.
    const mayEndSooner = scheduler.parked.size > 0 || waitingRoom.size > 0;
    const isKnownLonger = first.hold.untilMs > deadlineMs && !mayEndSooner;
    if (nowMs < deadlineMs && !isKnownLonger) alarms.set(this.#deadline, deadlineMs);
    else if (workers.agreesToStall()) {
      outages.noteStall();
      ending.abort("stalled", this.#stall(first));
    }
  }

  *#waits(): Iterable<Wait> {
    const { crawlHold, held, parked } = this.parts.scheduler;
    if (crawlHold) yield { hold: crawlHold, who: "the crawl" };
    for (const { hold, key } of held) yield { hold: hold!, who: key };
    for (const { parked: hold, name } of parked) yield { hold: hold!, who: name };
  }

  #stall({ hold: { untilMs, limit }, who }: Wait): Error {
    const { job, settings } = this.parts;
    const until = untilMs === Infinity ? "with no end" : `until ${new Date(untilMs).toISOString()}`;
    const cause = limit === "outage" ? `${who} is down` : `${limit} holds ${who} ${until}`;
    const fix = job.saved
      ? "Run it again later to go on"
      : "With --state, a later run would go on from here";
    return new Error(
      `Only failing or paused domains are left, for longer than maxWait (${describeDuration(settings.maxWaitMs)}): ` +
        `${cause}. Requests left: ${job.pending}. ${fix}; or raise maxWait.`,
    );
  }
}
