import { recordOf, requestOf, type RequestRecord } from "@crawl/core/internal";
import type { Origin } from "../../scheduler/domain.js";
import { isIdempotent } from "../../transport/idempotent.js";
import type { Call, Download } from "../call.js";
import { DownloadError, Postponed } from "../errors.js";
import { Retractions } from "../retractions.js";
import { attemptsLeft } from "../retries.js";
import {
  type Answer,
  answerOf,
  answerOfError,
  describe,
  isFromWall,
  isLoginUrl,
  isSame,
  isShutOut,
  isClosedSign,
  leadsToLogin,
  turnsAway,
} from "./answer.js";
import { GoodPages } from "./good-pages.js";
import { HeldAnswers } from "./held-answers.js";
import { NextPages, type Reading } from "./next-pages.js";
import { isNotice } from "./notice.js";
import { NOTICE } from "./page-key.js";
import { Prober, type WallParts } from "./prober.js";
import { ROUTE_TEST_MS } from "./routes.js";
import { Site } from "./site.js";

/** Judges each answer of one origin: is it real, is it a wall's, or must it wait until that is known? */
export class OriginWatch {
  readonly site = new Site();
  readonly prober: Prober;

  readonly #goodPages: GoodPages;
  readonly #held: HeldAnswers;
  readonly #nextPages = new NextPages();
  /** Made once, since V8 puts a function that is assigned to a property among the long-lived objects. */
  readonly #isParked = (): boolean => this.origin.parked !== undefined;
  #recalling: Promise<void> | undefined;

  constructor(
    private readonly parts: WallParts,
    private readonly origin: Origin,
  ) {
    this.#goodPages = new GoodPages(parts, origin.name);
    this.prober = new Prober(parts, origin, this.site, this.#goodPages);
    this.#held = new HeldAnswers(parts, origin, this.site, (suspect) => this.prober.test(suspect));
  }

  fetch(call: Call): Promise<Download> {
    const { origin, site, prober } = this;
    const { scheduler, ending, fetch } = this.parts;
    if (ending.isOver || prober.isGivenUp) return fetch(call);
    const wasDraining = call.turn && origin.isDraining;
    if (wasDraining) scheduler.setDraining(origin, false);
    // The probe itself may be waiting for what a middleware fetches.
    const mustWait = origin.parked && !(call.isFromMiddleware && prober.isProbing);
    if (wasDraining || mustWait) return Promise.reject(new Postponed(call.request));
    if (site.wall && !origin.parked) return prober.probeWith(call, () => this.#send(call, true));
    if (site.othersWall && !origin.parked) return prober.whileParked(() => this.#send(call, false));
    if (!origin.parked) call.isHeldBack = this.#isParked;
    return this.#send(call, false);
  }

  /** The spider has read a page. If a list breaks off there, this waits for a test. */
  afterCallback(url: string, download: Download, reading: Reading): Promise<void> | undefined {
    if (!this.#nextPages.notePage(url, download.response, reading)) return undefined;
    const answer = this.#held.unproven(download.retractions);
    return answer && this.prober.canTest(answer) ? this.#held.hold(answer, true) : undefined;
  }

  /** Whether a page says that the site is closed, with no other page to test that by. */
  isUntestedNotice({ response: { body } }: Download): boolean {
    return !this.prober.canTest({ type: "page", key: NOTICE }) && isNotice(body);
  }

  async #send(call: Call, isProbe: boolean): Promise<Download> {
    const { site, prober } = this;
    const { request } = call;
    const number = this.#held.callBegins();
    const liftedBefore = site.liftedWall;
    let [download, error]: [Download?, unknown?] = [];
    try {
      download = await this.parts.fetch(call);
    } catch (thrown) {
      error = thrown;
    }
    await (this.#recalling ??= this.#recall());
    this.#held.callEnds();

    const answer = download ? this.#answerOf(request, download) : answerOfError(error);
    if (answer?.failure) site.lastFailure = { url: request.url, message: answer.failure.message };
    const outlasted = site.liftedWall === liftedBefore ? undefined : site.liftedWall?.answer;
    if (isOfOwnProxy(answer)) await this.#holdForProxy(request, answer!);
    else if (answer && belongsTo(outlasted, answer, call))
      await this.#takeBack(request, answer, download);
    else if (answer) {
      if (site.wall && isProbe) await prober.afterProbe(answer);
      if (!site.wall && !prober.isGivenUp) await this.#judge(call, answer, download, number);
      // The page at which a site is given up is the wall's too, and its request fails with the rest.
      const wall = prober.isGivenUp && !answer.failure ? site.last : site.wall?.answer;
      if (belongsTo(wall, answer, call)) await this.#takeBack(request, answer, download);
      else if (download && !answer.failure) this.#pass(call, answer, download);
    }
    if (!download) throw error;
    return download;
  }

  /** An earlier run, or another worker, may have left the origin behind a wall. */
  async #recall(): Promise<void> {
    const { stalls, pass } = this.parts;
    const [note] = await Promise.all([stalls.reload(this.origin), this.#goodPages.recall()]);
    if (note?.pass === pass.number) this.site.lastWall ??= note.wall;
  }

  #answerOf(request: RequestRecord, download: Download): Answer | undefined {
    const { site } = this;
    if (site.isRedirectTarget(request.url)) return undefined;
    return answerOf(request, download, this.parts.settings, [
      site.wall?.answer,
      site.lastWall,
      site.liftedWall?.answer,
      site.othersWall,
      site.last,
    ]);
  }

  /** For an answer while there is no wall. It may have to wait for other answers, or for a test. */
  async #judge(
    call: Call,
    answer: Answer,
    download: Download | undefined,
    number: number,
  ): Promise<void> {
    const { site, prober } = this;
    const { request, turn } = call;
    const { failure } = answer;
    site.note(request.url, answer);
    if (site.othersWall && isSame(answer, site.othersWall) && !prober.canTest(answer))
      return prober.raise(answer, "sure");
    const isDoubtful = failure
      ? !failure.isHostWide
      : site.isRepeating || site.mayBeginWall(request.url);
    const canTest = isDoubtful && prober.canTest(answer);
    if (!canTest)
      return failure
        ? this.#judgeUntested(request, answer)
        : this.#accept(call, answer, download!, number);

    // The throttles deal with a row of refusals, and a test would only add to them.
    const isRepeating = site.isRepeating && !failure?.isRefusal;
    // The last attempt is made only once the site is known to be up, or an outage could take them all.
    const isRetried = failure?.isRetryable && attemptsLeft(request, this.parts.settings) > 1;
    const isSuspect =
      isRepeating || (!isRetried && this.#isSuspectAlone(request, answer, download));
    if (call.isFromMiddleware || (call.isAlone && !failure) || (!isSuspect && isRetried)) return;
    turn?.end();
    const from = failure ? undefined : { call: number, url: request.url };
    const released = this.#held.hold(answer, isSuspect, from);
    if (isRepeating || this.#held.suspects >= site.failuresPerTest) this.#held.test(answer);
    await (call.activity?.heldUntil(released) ?? released);
    if (!failure && !site.wall) this.parts.progress.count++;
  }

  #isSuspectAlone(request: RequestRecord, answer: Answer, download?: Download): boolean {
    if (isShutOut(answer) || isClosedSign(answer)) return true;
    // After a login, the page that led to it may well redirect to the same place.
    const mayLogIn = (request.method ?? "GET") !== "GET" || download?.wire?.headers["set-cookie"];
    return !mayLogIn && (leadsToLogin(answer) || this.#nextPages.isInList(request.url));
  }

  #accept({ request, turn }: Call, answer: Answer, download: Download, number: number): void {
    const { progress, stalls, routes } = this.parts;
    const isPlainGet =
      turn &&
      !request.saveTo &&
      !request.dontFilter &&
      !request.unfilteredChain &&
      (request.method ?? "GET") === "GET";
    progress.count++;
    this.site.noteReal(answer);
    if (answer.type === "page") stalls.served(this.origin);
    // A login's page is open to those who are shut out, so it can test nothing.
    if (answer.type === "page" && isPlainGet && !isLoginUrl(request.url)) {
      this.#goodPages.add(request, answer);
      routes.notePage(request, download);
    }
    this.#held.prove(number, answer, request.url);
  }

  /** A wall's first answer looks like any other, so it can be taken back for a while. */
  #pass({ onRetracted, isFromMiddleware }: Call, answer: Answer, download: Download): void {
    download.retractions ??= new Retractions();
    // A middleware's request is for the sake of another, which is judged by itself.
    if (onRetracted && !isFromMiddleware)
      download.retractions.add(() => onRetracted(answer.type === "redirect"));
    this.#held.pass(answer, download.retractions);
  }

  /** With no page to ask for, only a failure that is plainly not the URL's counts as a wall. */
  async #judgeUntested(request: RequestRecord, answer: Answer): Promise<void> {
    const { error, isHostWide, isRetryable } = answer.failure!;
    const isWall = isHostWide || (isRetryable && this.site.isRepeating);
    if (
      !isWall &&
      !(error && this.#isLastAttempt(request) && (await this.parts.routes.isDown(error)))
    )
      return;
    this.prober.raise(answer, "untested");
    this.#held.settle();
  }

  /** The answer was a wall's. While that stands, a failure that is retried keeps its attempts anyway. */
  async #takeBack(request: RequestRecord, answer: Answer, download?: Download): Promise<void> {
    await download?.retractions?.retract();
    const { key, failure } = answer;
    if (failure?.isRetryable && this.site.wall) return;
    // A POST may have had its effect, unless it was turned away.
    const wasTurnedAway = failure !== undefined && Number(key) < 500;
    if (request.retry ?? (wasTurnedAway || isIdempotent(request.method ?? "GET")))
      throw new Postponed(request, this.parts.clock.now());
    if (failure) return;
    const message = `${describe(answer)} The request is not sent again without retry: true.`;
    throw new DownloadError("blocked", message, { request: requestOf(request) });
  }

  /** A proxy that used to work is waited for. One that never did costs its requests their retries. */
  async #holdForProxy(request: RequestRecord, { failure }: Answer): Promise<void> {
    const { routes, clock } = this.parts;
    if (this.#isLastAttempt(request) && (await routes.isDown(failure!.error!)))
      throw new Postponed(request, clock.now() + ROUTE_TEST_MS);
  }

  #isLastAttempt(request: RequestRecord): boolean {
    return attemptsLeft(request, this.parts.settings) <= 0;
  }
}

function belongsTo(wall: Answer | undefined, answer: Answer, call: Call): boolean {
  if (!wall) return false;
  // A middleware may be on its way to the login that lifts the wall.
  return (
    isFromWall(answer, wall) || (call.isFromMiddleware ? isClosedSign(answer) : turnsAway(answer))
  );
}

/** The failure of a proxy that one request names says nothing of the site. */
function isOfOwnProxy(answer: Answer | undefined): boolean {
  const error = answer?.failure?.error;
  return error?.kind === "proxy" && recordOf(error.request).proxy !== undefined;
}
