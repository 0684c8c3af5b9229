import { RequestError } from "@crawl/core";
import type { Origin } from "../../scheduler/domain.js";
import type { Turn } from "../../scheduler/scheduler.js";
import type { Uses } from "../../store/run-parts.js";
import type { Hold } from "../../throttles/throttle-stack.js";
import { isIdempotent } from "../../transport/idempotent.js";
import type { Boundaries } from "../boundaries.js";
import type { Call, Download, Fetch } from "../call.js";
import { Postponed } from "../errors.js";
import {
  type Answer,
  answerOf,
  answerOfError,
  describe,
  isSame,
  isFromWall,
  isShutOut,
  isClosedSign,
  leadsToGate,
  limitNameOf,
  turnsAway,
} from "./answer.js";
import { askAgain } from "./ask-again.js";
import type { GoodPages } from "./good-pages.js";
import { nextProbeAtMs, patienceMs } from "./patience.js";
import type { Routes } from "./routes.js";
import type { Certainty, Site } from "./site.js";
import type { Stalls } from "./stalls.js";

/** After this, a host that was given up gets a fresh start. */
const GIVEN_UP_FOR_MS = 60_000;

export interface WallParts extends Uses<
  | "settings"
  | "log"
  | "clock"
  | "alarms"
  | "ending"
  | "scheduler"
  | "sites"
  | "job"
  | "pass"
  | "commits"
> {
  stalls: Stalls;
  routes: Routes;
  boundaries: Boundaries;
  /** The chain from the spider's middleware on. */
  fetch: Fetch;
  progress: { count: number };
}

/** The life of one origin's wall: the test that finds it, the probes, and its end. */
export class Prober {
  #givenUpUntilMs = 0;
  /** Parks the origin while a probe or a test is out. */
  #whileOut: Hold | undefined;

  constructor(
    private readonly parts: WallParts,
    private readonly origin: Origin,
    private readonly site: Site,
    private readonly goodPages: GoodPages,
  ) {}

  /** Its requests fail without being sent. */
  get isGivenUp(): boolean {
    return this.#givenUpUntilMs > 0 && this.parts.clock.now() < this.#givenUpUntilMs;
  }

  get isProbing(): boolean {
    return this.origin.parked === this.#whileOut;
  }

  canTest(suspect: Answer): boolean {
    return this.goodPages.otherThan(suspect) !== undefined;
  }

  /** Asks for a page that worked, and raises a wall if that is shut too. */
  test(suspect: Answer): Promise<void> {
    return this.whileParked(async () => {
      const answer = await this.#askForTestPage(suspect);
      if (answer && this.#confirms(answer, suspect)) {
        const { isRepeating, repeatsPage } = this.site;
        const isTelling = isShutOut(answer) || isClosedSign(answer) || leadsToGate(answer);
        const isSure = isRepeating || repeatsPage || isTelling;
        return this.raise(isSame(answer, suspect) ? suspect : answer, isSure ? "sure" : "likely");
      }
      this.site.foundReal(suspect);
      this.parts.progress.count++;
    });
  }

  raise(answer: Answer, certainty: Certainty): void {
    const { origin, site } = this;
    const { log, clock, stalls, pass } = this.parts;
    if (site.wall) return;
    const { type, key, checksum } = answer;
    if (this.canTest(answer)) {
      this.goodPages.save();
      stalls.note(origin, { pass: pass.number, wall: { type, key, checksum } });
    }
    site.raiseWall(answer, clock.now(), certainty);
    const untilMs = this.#waitEndsAtMs();
    if (untilMs <= clock.now()) return this.#stopWaiting(answer);
    const message = `Holding the requests for ${origin.name} until it gives a real answer. ${describe(answer)}`;
    log.warn({ origin: origin.name }, message);
    this.#parkUntilProbe(untilMs);
  }

  /** Waiting requests make every other probe, by `send`, since they must be sent anyway. */
  probeWith({ request, turn }: Call, send: () => Promise<Download>): Promise<Download> {
    const wall = this.site.wall!;
    const isRequestsTurn = wall.failedProbes % 2 === 0 && isIdempotent(request.method ?? "GET");
    if (isRequestsTurn || wall.answer.failure?.isHostWide || !this.canTest(wall.answer))
      return this.whileParked(send);
    return this.whileParked(async () => {
      const answer = await this.#askForTestPage(wall.answer, turn);
      if (!answer) wall.failedProbes++;
      else if (this.site.wall) await this.afterProbe(answer);
      throw new Postponed(request);
    });
  }

  async afterProbe(answer: Answer): Promise<void> {
    const { origin, site } = this;
    const { log, clock, routes, progress } = this.parts;
    const wall = site.wall!;
    if (!this.#confirms(answer, wall.answer)) {
      log.info({ origin: origin.name }, `${origin.name} is answering again.`);
      site.liftWall();
      progress.count++;
      return this.#park(undefined);
    }
    if (!isSame(answer, wall.answer)) wall.answer = answer;
    wall.failedProbes++;
    const untilMs = this.#waitEndsAtMs();
    const error = answer.failure?.error;
    if (clock.now() < untilMs) this.#parkUntilProbe(untilMs);
    else if (error && (await routes.isDown(error))) this.#parkUntilProbe(Infinity);
    else this.#stopWaiting(answer);
  }

  /** For a while, the origin's requests fail as this answer did. */
  giveUp(answer: Answer): void {
    const { scheduler, clock } = this.parts;
    this.#givenUpUntilMs = clock.now() + GIVEN_UP_FOR_MS;
    Object.assign(this.site, { wall: undefined, last: answer });
    this.#park(undefined);
    scheduler.setDraining(this.origin, true);
  }

  /** Another face of a wall counts only where a page that worked can show that it has lifted. */
  #confirms(answer: Answer, wall: Answer): boolean {
    if (isFromWall(answer, wall)) return true;
    return turnsAway(answer) && this.canTest(wall) && !this.goodPages.includes(answer);
  }

  /** A site that serves pages and could not be tested may simply have some broken ones. */
  #stopWaiting(answer: Answer): void {
    const { site, origin } = this;
    if (!site.hasServed || site.wall?.certainty === "sure" || answer.failure?.error)
      return this.giveUp(answer);
    const message = `Waiting has not helped, so the answers of ${origin.name} now count as real. ${describe(answer)}`;
    this.parts.log.warn({ origin: origin.name }, message);
    site.stopSuspecting();
    this.goodPages.forgetAll();
    this.#park(undefined);
  }

  async #askForTestPage(suspect: Answer, turn?: Turn): Promise<Answer | undefined> {
    const { settings } = this.parts;
    const request = this.goodPages.otherThan(suspect);
    if (!request) return undefined;
    const answer = await askAgain(request, suspect, turn, this.parts).then(
      (download) => answerOf({ ...request, errback: undefined }, download, settings, [suspect]),
      (error) => {
        if (!(error instanceof RequestError)) throw error;
        return answerOfError(error);
      },
    );
    if (answer && this.#confirms(answer, suspect)) this.goodPages.putLast(request);
    else if (answer?.type !== "page") this.goodPages.forget(request);
    return answer;
  }

  #waitEndsAtMs(): number {
    const { origin, site } = this;
    const { settings, stalls } = this.parts;
    return site.wall!.sinceMs + patienceMs(origin, site, settings, stalls.isOverdue(origin));
  }

  #parkUntilProbe(latestMs: number): void {
    const { scheduler, clock, settings } = this.parts;
    const { wall } = this.site;
    if (!wall) return;
    const untilMs = Math.min(latestMs, nextProbeAtMs(wall, clock.now(), settings));
    const hold = { untilMs, limit: limitNameOf(wall.answer), isPause: true };
    for (const observer of scheduler.observers) observer.onHold?.(this.origin.domain, hold);
    this.#park(hold);
  }

  /** Every rise and fall of the wall ends here, so the scheduler always knows of it. */
  #park(hold: Hold | undefined): void {
    this.origin.hasWall = this.site.wall !== undefined;
    this.parts.scheduler.park(this.origin, hold);
  }

  /** Nothing else is sent to the origin meanwhile, but for no longer than one time-out. */
  async whileParked<Result>(work: () => Promise<Result>): Promise<Result> {
    const { scheduler, clock, settings } = this.parts;
    const { origin, site } = this;
    const limit = site.wall ? limitNameOf(site.wall.answer) : "wall (testing)";
    const hold = { untilMs: clock.now() + settings.timeoutMs, limit, isPause: true };
    scheduler.park(origin, (this.#whileOut = hold));
    try {
      return await work();
    } finally {
      if (origin.parked === hold) scheduler.park(origin, undefined);
    }
  }
}
