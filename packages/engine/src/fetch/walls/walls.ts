import { RequestError } from "@crawl/core";
import { recordOf, requestOf, type RequestRecord } from "@crawl/core/internal";
import type { Origin } from "../../scheduler/domain.js";
import { decodeRecord, encodeRecord } from "../../store/record-codec.js";
import type { Uses } from "../../store/run-parts.js";
import type { Hold } from "../../throttles/throttle-stack.js";
import { isIdempotent } from "../../transport/idempotent.js";
import type { Call, Download, Fetch, FetchStep } from "../call.js";
import { DownloadError, Postponed } from "../errors.js";
import {
  type Answer,
  answerOf,
  answerOfError,
  describe,
  isSame,
  isShutOut,
  limitNameOf,
} from "./answer.js";
import { HeldAnswers } from "./held-answers.js";
import { nextProbeAtMs, patienceMs } from "./patience.js";
import { ROUTE_TEST_MS, Routes } from "./routes.js";
import { Site, type Wall } from "./site.js";
import type { Stalls } from "./stalls.js";

/** After this, a host that was given up gets a fresh start. */
const GIVEN_UP_FOR_MS = 60_000;

interface Parts extends Uses<
  "settings" | "log" | "clock" | "alarms" | "ending" | "scheduler" | "sites" | "pass"
> {
  stalls: Stalls;
}

interface Watch {
  readonly origin: Origin;
  readonly site: Site;
  readonly held: HeldAnswers;
  /** Parks the origin while a probe or a test is out. */
  probe?: Hold;
}

/**
 * Tells a site that has stopped giving real answers from pages that are broken, by asking again for
 * a page that worked. Behind a wall an origin is parked and probed, and its requests stay pending.
 */
export class Walls {
  /** How many real answers have come, from any origin. It tells a slow crawl from a stalled one. */
  successes = 0;

  readonly #watches = new WeakMap<Origin, Watch>();
  readonly #routes: Routes;
  /** The rest of the chain. */
  #next!: Fetch;

  constructor(private readonly parts: Parts) {
    this.#routes = new Routes(parts);
  }

  readonly step: FetchStep = async (call, next) => {
    const { scheduler, ending } = this.parts;
    const { request, origin, turn } = call;
    const watch = this.#watchOf(origin);
    const { site } = watch;
    this.#next = next;
    if (ending.isOver || this.#isGivenUp(site)) return next(call);
    if (turn && origin.isDraining) {
      scheduler.setDraining(origin, false);
      throw new Postponed(request);
    }
    // The probe itself may be waiting for what a middleware fetches.
    const servesProbe = call.isFromMiddleware && origin.parked === watch.probe;
    if (origin.parked && !servesProbe) throw new Postponed(request);
    if (site.wall && !origin.parked)
      return this.#whileParked(watch, () => this.#probe(watch, call));
    if (!origin.parked) call.isHeldBack = () => origin.parked !== undefined;
    return this.#send(watch, call, false);
  };

  /** Fails a request unsent while its host is given up. It comes after the cache. */
  readonly failIfGivenUp: FetchStep = (call, next) => {
    const { site } = this.#watchOf(call.origin);
    if (!this.#isGivenUp(site)) return next(call);
    const { kind = "blocked", message = describe(site.last!) } = site.last!.failure ?? {};
    return Promise.reject(new DownloadError(kind, message, { request: requestOf(call.request) }));
  };

  siteOf(origin: Origin): Site {
    return this.#watchOf(origin).site;
  }

  /** Fails the origin's requests unsent for a while. */
  giveUp(origin: Origin, answer: Answer): void {
    const { scheduler, clock } = this.parts;
    const givenUpUntilMs = clock.now() + GIVEN_UP_FOR_MS;
    Object.assign(this.siteOf(origin), { wall: undefined, last: answer, givenUpUntilMs });
    scheduler.park(origin, undefined);
    scheduler.setDraining(origin, true);
  }

  async #send(watch: Watch, call: Call, isProbe: boolean): Promise<Download> {
    const { site, held } = watch;
    const { request } = call;
    const number = ++held.callsBegun;
    let [download, error]: [Download?, unknown?] = [];
    held.callsUnderWay++;
    try {
      download = await this.#next(call);
    } catch (thrown) {
      error = thrown;
    }
    held.callsUnderWay--;

    const answer = this.#answerOf(site, request, download, error);
    if (answer && !(await this.#isOwnProxys(call, answer))) {
      if (site.wall && isProbe) await this.#afterProbe(watch, answer);
      if (!site.wall && !this.#isGivenUp(site))
        await this.#judge(watch, call, answer, download, number);
      if (site.wall && isWalled(answer, site.wall)) {
        for (const retract of download?.retractions ?? []) await retract();
        // A failure that is retried keeps its attempts anyway, and a POST may have had its effect.
        const maySendAgain = answer.failure
          ? !answer.failure.isRetryable && Number(answer.key) < 500
          : isIdempotent(request.method ?? "GET");
        if (maySendAgain && request.retry !== false) throw new Postponed(request);
      }
    }
    if (!download) throw error;
    return download;
  }

  #answerOf(
    site: Site,
    request: RequestRecord,
    download?: Download,
    error?: unknown,
  ): Answer | undefined {
    if (!download) return answerOfError(error);
    if (site.isRedirectTarget(request.url)) return undefined;
    return answerOf(request, download, this.parts.settings, site.wall?.answer ?? site.last);
  }

  /** A proxy that one request names says nothing of the site. If it used to work, it is waited for. */
  #isOwnProxys({ request }: Call, { failure }: Answer): Promise<boolean> | boolean {
    const error = failure?.error;
    if (error?.kind !== "proxy" || recordOf(error.request).proxy === undefined) return false;
    const nowMs = this.parts.clock.now();
    if (!this.#isLastAttempt(request)) return true;
    return this.#routes.isDown(error, this.#next).then((isDown) => {
      if (isDown) throw new Postponed(request, nowMs + ROUTE_TEST_MS);
      return true;
    });
  }

  /** For an answer while there is no wall. It may have to wait for other answers, or a test. */
  async #judge(
    watch: Watch,
    call: Call,
    answer: Answer,
    download: Download | undefined,
    number: number,
  ): Promise<void> {
    const { site, held } = watch;
    const { request, turn } = call;
    const { failure } = answer;
    site.note(request.url, answer, download && (download.retractions ??= []));
    if (failure?.isHostWide) return this.#raise(watch, answer, false);

    const hasTestPage =
      (failure || site.isRepeating) && this.#testPageFor(watch, answer) !== undefined;
    if (!failure && !hasTestPage) {
      const canRepeat =
        turn &&
        !request.dontFilter &&
        !request.unfilteredChain &&
        (request.method ?? "GET") === "GET";
      this.#noteReal(watch, answer, canRepeat ? request : undefined);
      if (canRepeat && answer.type === "page") this.#routes.notePage(request, download!);
      return held.release(number);
    }
    if (!hasTestPage) {
      const { error, isRetryable } = failure!;
      const isOurs =
        error && this.#isLastAttempt(request) && (await this.#routes.isDown(error, this.#next));
      return isOurs || (site.isRepeating && isRetryable)
        ? this.#raise(watch, answer, false)
        : undefined;
    }

    // The throttles deal with a row of refusals, and a test would only add to them.
    const isRepeating = site.isRepeating && !failure?.isRefusal;
    const isRetried = failure?.isRetryable && !this.#isLastAttempt(request);
    const isSuspect = isRepeating || (!isRetried && isShutOut(answer));
    if (call.isFromMiddleware || (!isSuspect && (isRetried || held.isAlone))) return undefined;
    turn?.end();
    const released = held.hold(answer, isSuspect);
    if (isRepeating || held.suspects >= site.failuresPerTest) this.#test(watch, answer);
    return released;
  }

  #noteReal({ origin, site }: Watch, answer: Answer, request: RequestRecord | undefined): void {
    this.successes++;
    site.noteReal(answer, request);
    if (answer.type === "page") this.parts.stalls.served(origin);
  }

  /** Asks for a good page, and lets the held answers go once it is known what they were. */
  #test(watch: Watch, suspect: Answer): void {
    const { site, held } = watch;
    if (held.isTesting) return;
    held.isTesting = true;
    const test = async (): Promise<void> => {
      const answer = await this.#askForTestPage(watch, suspect);
      if (answer && (isSame(answer, suspect) || isShutOut(answer)))
        return this.#raise(watch, isSame(answer, suspect) ? suspect : answer, true);
      site.foundReal(suspect);
      this.successes++;
    };
    this.#whileParked(watch, test)
      .catch((error) => this.parts.ending.fail(error))
      .finally(() => {
        held.isTesting = false;
        held.release();
      });
  }

  async #askForTestPage(
    watch: Watch,
    suspect: Answer,
    turn?: Call["turn"],
  ): Promise<Answer | undefined> {
    const { origin, site } = watch;
    const request = this.#testPageFor(watch, suspect);
    if (!request) return undefined;
    const answer = await this.#next({ request, origin, purpose: "probe", turn }).then(
      (download) =>
        answerOf({ ...request, errback: undefined }, download, this.parts.settings, suspect),
      (error) => {
        if (!(error instanceof RequestError)) throw error;
        return answerOfError(error);
      },
    );
    const isGone =
      answer?.type !== "page" && !(answer && (isSame(answer, suspect) || isShutOut(answer)));
    if (isGone) site.forgetPage(request);
    return answer;
  }

  /** A run that begins behind a wall has only the page that the last run noted. */
  #testPageFor({ origin, site }: Watch, suspect: Answer): RequestRecord | undefined {
    const { stalls, pass } = this.parts;
    const note = site.hasServed ? undefined : stalls.of(origin);
    return note?.testPage && note.pass === pass.number
      ? decodeRecord(note.testPage)
      : site.testPageFor(suspect);
  }

  /** Waiting requests make every other probe, since they must be sent anyway. */
  async #probe(watch: Watch, call: Call): Promise<Download> {
    const { answer, failedProbes } = watch.site.wall!;
    const isCallsTurn = failedProbes % 2 === 0 && isIdempotent(call.request.method ?? "GET");
    if (isCallsTurn || answer.failure?.isHostWide || !this.#testPageFor(watch, answer))
      return this.#send(watch, call, true);
    const probed = await this.#askForTestPage(watch, answer, call.turn);
    if (probed && watch.site.wall) await this.#afterProbe(watch, probed);
    else if (watch.site.wall) watch.site.wall.failedProbes++;
    throw new Postponed(call.request);
  }

  async #afterProbe(watch: Watch, answer: Answer): Promise<void> {
    const { log, clock, settings, stalls } = this.parts;
    const { origin, site } = watch;
    const wall = site.wall!;
    if (!isWalled(answer, wall)) {
      log.info({ origin: origin.name }, `${origin.name} is answering again.`);
      site.wall = undefined;
      this.successes++;
      return this.parts.scheduler.park(origin, undefined);
    }
    if (!isSame(answer, wall.answer)) wall.answer = answer;
    wall.failedProbes++;
    const untilMs = wall.sinceMs + patienceMs(origin, site, settings, stalls.isOverdue(origin));
    const error = answer.failure?.error;
    if (clock.now() < untilMs) return this.#park(watch, untilMs);
    if (error && (await this.#routes.isDown(error, this.#next))) return this.#park(watch, Infinity);
    this.#stopWaiting(watch, answer);
  }

  #raise(watch: Watch, answer: Answer, isConfirmed: boolean): void {
    const { log, clock, settings, stalls, pass } = this.parts;
    const { origin, site, held } = watch;
    if (site.wall) return;
    const testPage = this.#testPageFor(watch, answer);
    for (const retract of site.raiseWall(answer, clock.now(), isConfirmed)) void retract();
    if (testPage)
      stalls.note(origin, { testPage: encodeRecord(plain(testPage)), pass: pass.number });
    const waitMs = patienceMs(origin, site, settings, stalls.isOverdue(origin));
    if (waitMs === 0) this.#stopWaiting(watch, answer);
    else {
      const message = `Holding the requests for ${origin.name} until it gives a real answer. ${describe(answer)}`;
      log.warn({ origin: origin.name }, message);
      this.#park(watch, clock.now() + waitMs);
    }
    held.release();
  }

  /** A site that serves pages and could not be tested may simply have some broken ones. */
  #stopWaiting({ origin, site }: Watch, answer: Answer): void {
    if (!site.hasServed || site.wall?.isConfirmed || answer.failure?.error)
      return this.giveUp(origin, answer);
    site.wall = undefined;
    site.stopSuspecting();
    this.parts.scheduler.park(origin, undefined);
  }

  #park({ origin, site: { wall } }: Watch, latestMs: number): void {
    const { scheduler, clock, settings } = this.parts;
    if (!wall) return;
    const untilMs = Math.min(latestMs, nextProbeAtMs(wall, clock.now(), settings));
    const hold = { untilMs, limit: limitNameOf(wall.answer), isPause: true };
    for (const observer of scheduler.observers) observer.onHold?.(origin.domain, hold);
    scheduler.park(origin, hold);
  }

  /** Nothing else is sent to the origin meanwhile, but for no longer than one time-out. */
  async #whileParked<Result>(watch: Watch, work: () => Promise<Result>): Promise<Result> {
    const { scheduler, clock, settings } = this.parts;
    const { origin, site } = watch;
    const limit = site.wall ? limitNameOf(site.wall.answer) : "wall (testing)";
    const hold = (watch.probe = {
      untilMs: clock.now() + settings.timeoutMs,
      limit,
      isPause: true,
    });
    scheduler.park(origin, hold);
    try {
      return await work();
    } finally {
      if (origin.parked === hold) scheduler.park(origin, undefined);
    }
  }

  #isLastAttempt({ failedAttempts = 0 }: RequestRecord): boolean {
    return failedAttempts + 1 >= this.parts.settings.maxAttempts;
  }

  #isGivenUp({ givenUpUntilMs }: Site): boolean {
    return givenUpUntilMs > 0 && this.parts.clock.now() < givenUpUntilMs;
  }

  #watchOf(origin: Origin): Watch {
    const known = this.#watches.get(origin);
    if (known) return known;
    const held = new HeldAnswers(this.parts, origin, (suspect) => this.#test(watch, suspect));
    const watch: Watch = { origin, site: new Site(), held };
    this.#watches.set(origin, watch);
    return watch;
  }
}

function isWalled(answer: Answer, wall: Wall): boolean {
  return isSame(answer, wall.answer) || isShutOut(answer);
}

/** Only what goes on the wire, since `meta` and a callback may not be savable. */
function plain({
  url,
  headers,
  proxy,
  cookieJar,
  publicOnly,
  homeOrigin,
}: RequestRecord): RequestRecord {
  return { url, headers, proxy, cookieJar, publicOnly, homeOrigin };
}
