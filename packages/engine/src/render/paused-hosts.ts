import { requestOf } from "@crawl/core/internal";
import type { Call, Download, Fetch } from "../fetch/call.js";
import { DownloadError } from "../fetch/errors.js";
import { alarm } from "../lib/alarms.js";
import { deferred } from "../lib/deferred.js";
import type { Domain, Origin } from "../scheduler/domain.js";
import type { ObservedAnswer, Observer } from "../scheduler/observer.js";
import type { Uses } from "../store/run-parts.js";
import { isRefusal } from "../throttles/refusal.js";
import type { Hold } from "../throttles/throttle-stack.js";

/** A CDN's hiccup is over by then, and a tracker's ban costs a crawl no more than this. */
const LONGEST_PAUSE_MS = 10_000;

/** A page's request that was not sent, because a third party would have kept it waiting. */
export class HostPausedError extends DownloadError {
  constructor({ request }: Call, { limit }: Hold) {
    const message = `Its host is paused by ${limit} for over ${LONGEST_PAUSE_MS / 1000}s, and pages do not wait that long for another site.`;
    super("blocked", message, { request: requestOf(request) });
  }
}

/** Keeps a third party's long pause from holding pages, and with them every tab of the crawl. */
export class PausedHosts implements Observer {
  /** Pauses count as one until the domain serves something, or many short ones would add up. */
  readonly #pausedSinceMs = new WeakMap<Domain, number>();
  readonly #parkedSinceMs = new WeakMap<Origin, number>();
  /** For each request that waits to be sent, the way to give it up. */
  readonly #unsent = new WeakMap<Domain, Set<(hold: Hold) => void>>();

  constructor(private readonly parts: Uses<"clock" | "alarms" | "scheduler">) {
    parts.scheduler.observers.push(this);
  }

  /** Sends a page's request, or throws a `HostPausedError` as soon as its wait is too long. */
  async fetch(call: Call, send: Fetch): Promise<Download> {
    const { domain } = call.origin;
    await this.#outlastWall(call);
    const hold = domain.holdOnPermits(this.parts.clock.now());
    if (hold && this.#isTooLong(domain, hold)) throw new HostPausedError(call, hold);
    return this.#unlessPausedMeanwhile(call, send);
  }

  onSend(): void {}

  onAnswer(domain: Domain, { status, headers, blocked }: ObservedAnswer): void {
    if (status && !blocked && !isRefusal(status, headers)) this.#pausedSinceMs.delete(domain);
  }

  onHold(domain: Domain, hold: Hold): void {
    const unsent = this.#unsent.get(domain);
    // We are also told of a wall, which holds only one of the domain's origins.
    if (hold !== domain.hold || !unsent?.size || !this.#isTooLong(domain, hold)) return;
    for (const giveUp of unsent) giveUp(hold);
  }

  #isTooLong(domain: Domain, { isPause, untilMs }: Hold): boolean {
    // A wait with no end is that of a user's own throttle.
    if (!isPause || untilMs === Infinity) return false;
    return untilMs > this.#endOfPatienceMs(this.#pausedSinceMs, domain);
  }

  /** Nobody knows when a wall will lift, so only the time that has passed counts. */
  async #outlastWall(call: Call): Promise<void> {
    const { clock, alarms, scheduler } = this.parts;
    const { origin } = call;
    while (origin.parked) {
      const untilMs = this.#endOfPatienceMs(this.#parkedSinceMs, origin);
      if (clock.now() >= untilMs) throw new HostPausedError(call, origin.parked);
      const due = deferred();
      const deadline = alarm(due.resolve);
      alarms.set(deadline, untilMs);
      await Promise.race([scheduler.whenOpen(origin), due.promise]);
      alarms.set(deadline, Infinity);
    }
    this.#parkedSinceMs.delete(origin);
  }

  #endOfPatienceMs<Host extends object>(sinceMs: WeakMap<Host, number>, host: Host): number {
    if (!sinceMs.has(host)) sinceMs.set(host, this.parts.clock.now());
    return sinceMs.get(host)! + LONGEST_PAUSE_MS;
  }

  #unlessPausedMeanwhile(call: Call, send: Fetch): Promise<Download> {
    const { origin } = call;
    const ofPage = call.ofPage!;
    const unsent = this.#unsent.get(origin.domain) ?? new Set();
    this.#unsent.set(origin.domain, unsent);
    let [isGivenUp, isAnswered] = [false, false];

    return new Promise((resolve, reject) => {
      const ended = deferred();
      const giveUp = (hold: Hold): void => {
        isGivenUp = true;
        unsent.delete(giveUp);
        reject(new HostPausedError(call, hold));
        // It stays in line, to be dropped at its turn. Without a waiter, the run would be taken
        // to have nothing but that pause ahead, and would end as stalled.
        this.parts.scheduler.waitFor(ended).catch(() => {});
      };
      unsent.add(giveUp);
      void send({
        ...call,
        isHeldBack: () => isGivenUp || origin.parked !== undefined || ofPage.signal.aborted,
        ofPage: {
          ...ofPage,
          onSent() {
            unsent.delete(giveUp);
            ofPage.onSent?.();
          },
          onAnswer: () => void (isAnswered = true),
          onRelease() {
            // Its connection may have been stale, and then it waits to be sent again.
            if (!isAnswered && !isGivenUp) unsent.add(giveUp);
            ofPage.onRelease?.();
          },
        },
      })
        .then(resolve, reject)
        .finally(() => {
          unsent.delete(giveUp);
          ended.resolve();
        });
    });
  }
}
