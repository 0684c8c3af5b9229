import { redactUrl } from "@crawl/core/internal";
import { describe, limitNameOf } from "../fetch/walls/answer.js";
import type { Stalls } from "../fetch/walls/stalls.js";
import type { Walls } from "../fetch/walls/walls.js";
import { alarm } from "../lib/alarms.js";
import type { Origin } from "../scheduler/domain.js";
import type { Uses } from "../store/run-parts.js";
import type { Workers } from "../store/store.js";
import type { Hold } from "../throttles/throttle-stack.js";
import { describeDuration } from "../throttles/wording.js";

interface Parts extends Uses<
  "settings" | "job" | "pass" | "scheduler" | "sites" | "clock" | "alarms" | "ending"
> {
  walls: Walls;
  stalls: Stalls;
  workers: Workers;
}

interface Wait {
  readonly hold: Hold;
  /** The domain or origin that waits. */
  readonly who: string;
  /** Only for one that is parked. */
  readonly origin?: Origin;
}

/** Ends a crawl that has been left with only failing or paused domains for longer than `maxWait`. */
export class StallWatch {
  readonly #deadline = alarm(() => this.parts.scheduler.wake());
  #successesSeen = 0;
  #stuckSinceMs: number | undefined;

  constructor(private readonly parts: Parts) {}

  /** Call it whenever nothing is on the wire, and whatever is under way waits in the scheduler. */
  look(): void {
    const { clock, alarms, settings, ending, scheduler, walls, workers } = this.parts;
    const nowMs = clock.now();
    if (walls.successes > this.#successesSeen) this.#stuckSinceMs = undefined;
    this.#successesSeen = walls.successes;

    const isAllWalled = this.#isAllWalled();
    let first: Wait | undefined;
    for (const wait of this.#waits()) {
      if (wait.hold.isPause || wait.hold.untilMs === Infinity) {
        if (!first || wait.hold.untilMs < first.hold.untilMs) first = wait;
        continue;
      }
      // A declared limit is waited out. If it holds only probes, that time counts, and the run can
      // stall once one of them has failed.
      if (!isAllWalled) return void (this.#stuckSinceMs = undefined);
      if (scheduler.parked.size === 0) return;
    }
    if (!first && scheduler.walled.size === 0) return;

    if (this.#giveUpOverdue()) return;
    const deadlineMs = (this.#stuckSinceMs ??= nowMs) + settings.maxWaitMs;
    // A host that is down may be back at any moment, and a retry may yet lead to more work.
    const mayEndSooner = scheduler.parked.size > 0 || scheduler.hasWaiters;
    const isKnownLonger = first && first.hold.untilMs > deadlineMs && !mayEndSooner;
    if (nowMs < deadlineMs && !isKnownLonger) alarms.set(this.#deadline, deadlineMs);
    else if (workers.agreesToStall()) {
      for (const [origin, isPause] of this.#origins())
        this.parts.stalls.note(origin, { atMs: nowMs, isPause });
      ending.abort("stalled", this.#stall(this.#causeOf(first)));
    }
  }

  #isAllWalled(): boolean {
    const { scheduler, job, pass } = this.parts;
    let requests = 0;
    // A probe can take several requests, as for a redirect or a rendered page, and wait between them.
    for (const { size, postponed, underWay, hasWall } of scheduler.walled)
      requests += size + postponed + (hasWall ? underWay : 0);
    return requests > 0 && requests >= job.pending && pass.areStartsDone;
  }

  /** The origins that the run is waiting for, and whether by a pause rather than a wall. */
  *#origins(): Iterable<[origin: Origin, isPause: boolean]> {
    for (const origin of this.parts.scheduler.walled) yield [origin, false];
    for (const origin of this.parts.sites.origins.values())
      if (origin.size > 0 && origin.domain.hold?.isPause && !origin.parked) yield [origin, true];
  }

  /** Lets the pass finish without a site whose pauses have held it up for too long. */
  #giveUpOverdue(): boolean {
    const { stalls, walls, clock, settings } = this.parts;
    const overdue = stalls.isEmpty
      ? []
      : [...this.#origins()].filter(
          ([origin, isPause]) =>
            isPause &&
            stalls.isOverdue(origin) &&
            origin.domain.hold!.untilMs > clock.now() + settings.maxWaitMs,
        );
    for (const [origin] of overdue) {
      const message = `It has held the job up for over 12 hours, by ${origin.domain.hold!.limit}.`;
      walls.of(origin).prober.giveUp({
        type: "failure",
        key: "blocked",
        failure: { kind: "blocked", message, isRetryable: false },
      });
    }
    return overdue.length > 0;
  }

  *#waits(): Iterable<Wait> {
    const { crawlHold, held, walled } = this.parts.scheduler;
    if (crawlHold) yield { hold: crawlHold, who: "the crawl" };
    for (const { hold, key } of held) yield { hold: hold!, who: key };
    for (const origin of walled)
      if (origin.parked) yield { hold: origin.parked, who: origin.name, origin };
  }

  /** A limit's name alone does not tell what the site did. */
  #lastFailureOf(who: string): string {
    const { sites, walls } = this.parts;
    for (const origin of sites.origins.values()) {
      const isMeant = origin.name === who || origin.domain.key === who;
      const failure = isMeant && walls.of(origin).site.lastFailure;
      if (failure) return ` Its last failure was at ${redactUrl(failure.url)}: ${failure.message}`;
    }
    return "";
  }

  /** With no wait, all that is left is behind a wall and has its probe due. */
  #causeOf(wait: Wait | undefined): string {
    const { scheduler, walls } = this.parts;
    const [origin] = wait ? [wait.origin] : scheduler.walled;
    const answer = origin && walls.of(origin).site.wall?.answer;
    if (answer) {
      const state = limitNameOf(answer) === "outage" ? "is down" : "gives no real answers";
      return `${origin.name} ${state}. ${describe(answer)}`;
    }
    const { hold, who } = wait!;
    const until =
      hold.untilMs === Infinity ? "with no end" : `until ${new Date(hold.untilMs).toISOString()}`;
    return `${hold.limit} holds ${who} ${until}.${this.#lastFailureOf(who)}`;
  }

  #stall(cause: string): Error {
    const { job, settings } = this.parts;
    const fix = job.saved
      ? "Run it again later to go on"
      : "With --state, a later run would go on from here";
    return new Error(
      `Only failing or paused domains are left, for longer than maxWait (${describeDuration(settings.maxWaitMs)}): ` +
        `${cause} Requests left: ${job.pending}. ${fix}; or raise maxWait.`,
    );
  }
}
