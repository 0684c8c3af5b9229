import type { RequestError } from "@crawl/core";
import type { RequestRecord } from "@crawl/core/internal";
import { type Download, isPublic } from "../fetch/call.js";
import type { Walls } from "../fetch/walls/walls.js";
import type { FailuresFile } from "../items/files/failures-file.js";
import { Stopped } from "../lib/ending.js";
import type { Gate } from "../scheduler/gate.js";
import type { Uses } from "../store/run-parts.js";
import { CallbackRun, type CallbackRunParts } from "./callback-run.js";
import type { CrashGuard } from "./crash-guard.js";
import { type DeadUrls, isGone } from "./dead-urls.js";
import type { Incremental } from "./incremental.js";
import type { InlineFetch } from "./inline-fetch.js";
import type { ShutPages } from "./shut-pages.js";
import type { Visit } from "./visit.js";

interface Parts extends CallbackRunParts, Uses<"stats" | "activities"> {
  gate: Gate;
  walls: Walls;
  inline: InlineFetch;
  deadUrls: DeadUrls;
  shutPages: ShutPages;
  incremental: Incremental | undefined;
  crashGuard: CrashGuard | undefined;
  failuresFile: FailuresFile | undefined;
}

/**
 * Gives a page or a failure to the spider, and notes what came of it. Each method tells whether the
 * spider's code ran to its end. If `maxItems` cut it short, the next run calls it again.
 */
export class Callbacks {
  constructor(private readonly parts: Parts) {}

  /** `refresh` is where the page leads by itself. */
  async parse(visit: Visit, download: Download, refresh?: RequestRecord): Promise<boolean> {
    const { stats, activities, gate, deadUrls, incremental, changes, walls } = this.parts;
    const { response } = download;
    const { domain } = visit.origin;
    activities.hold(visit.activity, response.body.length);
    visit.transaction.whenKept(() => {
      stats.totals.pagesCount++;
      domain.tally.pages++;
      gate.changed(domain);
    });
    const run = new CallbackRun(this.parts, visit);
    const parse = (): Promise<void> => run.parse(response, isPublic(download));
    const watched = incremental?.watching(visit, parse) ?? parse;
    if (!(await this.#run(visit, run, changes?.sources.watching(visit, watched) ?? watched)))
      return false;

    stats.thisRun.pages++;
    if (run.error?.kind === "spider") stats.thisRun.brokenPages++;
    if (run.hasItems || run.hasFoundPage) this.parts.shutPages.noteWorking(visit);
    else run.loss ??= await this.parts.shutPages.lossOf(visit, download);
    if (run.loss) {
      visit.transaction.whenKept(() => stats.evidence.lostPages++);
      await this.#noteFailure(visit, run, run.loss, true);
    }
    if (refresh) run.requests.push(refresh);
    deadUrls.noteLeads(visit, run);
    incremental?.notePage(visit, download, run);
    if (changes) await changes.sources.notePage(visit, run);
    const test = walls.of(visit.origin).afterCallback(visit.lease.request.url, download, run);
    if (test) await visit.activity.heldUntil(test);
    return true;
  }

  async handleFailure(visit: Visit, error: RequestError): Promise<boolean> {
    const { stats, outcomes, deadUrls, crashGuard } = this.parts;
    const isDeadLink = await this.#isDeadLink(visit, error);
    const isVanishedList = await deadUrls.isVanishedList(visit, error);
    outcomes.failed(error);
    if (error.kind === "spider") stats.evidence.brokenRequests++;
    const run = new CallbackRun(this.parts, visit);
    const isHeard = !crashGuard?.crashesInErrback(visit);
    if (isHeard && !(await this.#run(visit, run, () => run.handle(error)))) return false;
    const isLost = run.loss !== undefined || !(isDeadLink || run.hasYielded);
    await this.#noteFailure(visit, run, error, isLost);
    if (isVanishedList && !run.hasYielded)
      visit.transaction.whenKept(() => stats.evidence.vanishedLists++);
    return true;
  }

  async #run(visit: Visit, run: CallbackRun, work: () => Promise<void>): Promise<boolean> {
    const { ending, inline, crashGuard } = this.parts;
    const { lease, transaction } = visit;
    for (const waiting of [crashGuard?.expose(visit), transaction.open()])
      if (waiting) await waiting;
    try {
      await work();
      // A callback that caught the end of the crawl from `this.fetch` may have left work undone.
      if (ending.isClosed || inline.wasCutOff) throw new Stopped();
      if (!run.isCut) return true;
    } catch (error) {
      // The cap has counted its items so far, so they are kept even if its `this.fetch` was cut off.
      const isCapped = error instanceof Stopped && ending.reason === "maxItems";
      if (!isCapped || ending.isClosed || run.items.length === 0) throw error;
    }
    lease.request = { ...lease.request, ...run.positions.marks };
    return false;
  }

  /** The web is full of them, and nothing was there to lose. */
  async #isDeadLink({ lease, origin }: Visit, error: RequestError): Promise<boolean> {
    if (isGone(error.response?.status)) return true;
    const isOurFault = error.kind === "spider" || error.kind === "proxy";
    return (
      !isOurFault &&
      Boolean(lease.request.depth) &&
      !(await this.parts.deadUrls.hasAnswered(origin))
    );
  }

  async #noteFailure(
    visit: Visit,
    run: CallbackRun,
    error: RequestError,
    isLost: boolean,
  ): Promise<void> {
    const { stats, clock, failuresFile, deadUrls, shutPages, homes } = this.parts;
    const { request } = visit.lease;
    // A list that lost only an item to `itemSchema` has given the rest.
    const isCutOff = isLost && (run.error !== undefined || !(run.hasItems || run.hasFoundPage));
    const isLostList =
      isCutOff && (await deadUrls.wasList(visit)) && (await shutPages.usedToWork(visit));
    visit.transaction.whenKept(() => {
      if (isLost) stats.totals.lostRequestsCount++;
      if (isLostList) stats.evidence.lostLists++;
      failuresFile?.write(
        { ...request, needsLogin: homes.isLoggedIn(request) },
        error,
        clock.now(),
      );
    });
    deadUrls.noteFailure(visit, { ...request, ...run.positions.callbackMarks }, error);
  }
}
