import type { RequestError } from "@crawl/core";
import type { RequestRecord } from "@crawl/core/internal";
import type { Context } from "../context/context.js";
import { Stopped } from "../context/ending.js";
import { countFailure, countSkip } from "../context/outcomes.js";
import type { Download } from "../fetch/downloader.js";
import type { Gate } from "../scheduler/gate.js";
import type { Entry } from "../store/job.js";
import type { FailuresFile } from "../items/files/failures-file.js";
import type { OutputItem } from "../items/output.js";
import { type FailureMemory, isGone } from "../saved/failure-memory.js";
import type { KnownPage, PageMemory } from "../saved/page-memory.js";
import type { SavedState } from "../saved/saved-state.js";
import type { Outcome } from "./attempt.js";
import { Harvest, type HarvestParts } from "./harvest.js";
import type { InlineFetch } from "./inline-fetch.js";
import type { Retries } from "./retries.js";
import type { Visit } from "./visit.js";

export interface SettlementParts extends HarvestParts {
  gate: Gate;
  retries: Retries;
  inline: InlineFetch;
  failuresFile: FailuresFile | undefined;
  savedState: SavedState | undefined;
  failureMemory: FailureMemory | undefined;
  pageMemory: PageMemory | undefined;
}

/** The second half of a visit: it gives the outcome to the spider, and finishes the request. */
export class Settlement {
  readonly #context: Context;
  readonly #parts: SettlementParts;
  #isClosed = false;

  constructor(context: Context, parts: SettlementParts) {
    this.#context = context;
    this.#parts = parts;
  }

  async settle(visit: Visit, outcome: Outcome): Promise<void> {
    switch (outcome.type) {
      case "page":
        return this.#parse(visit, outcome.download);
      case "redirect":
        return this.#redirect(visit, outcome.next);
      case "unchanged":
        return this.#replay(visit, outcome.page);
      case "failed":
        return this.#fail(visit, outcome.error);
      case "skipped":
        countSkip(this.#context, visit.lease.request, outcome.reason);
        return this.#finish(visit, []);
      case "retry":
        return this.#parts.retries.retry(visit, outcome.error);
      case "later":
        return this.#parts.retries.putBack(visit, outcome.untilMs);
    }
  }

  /** Callbacks that are still running are abandoned, and their requests stay pending. */
  close(): void {
    this.#isClosed = true;
  }

  async #parse(visit: Visit, { response, isPublic }: Download): Promise<void> {
    const { job, activities, stats } = this.#context;
    const { pageMemory, failureMemory } = this.#parts;
    const { lease, activity, notes } = visit;
    const harvest = this.#harvestFor(visit);
    activities.hold(activity, response.body.length);
    if (job.saved) await this.#parts.progress.room();
    else this.#countPage(visit);
    const inputs = { hasFetched: false };
    const parse = (): Promise<void> =>
      this.#parts.inline.watch(inputs, () => harvest.parse(response, isPublic));
    await this.#step(visit, harvest, parse, () => {
      if (job.saved) this.#countPage(visit);
      stats.thisRun.pages++;
      if (harvest.error?.kind === "spider") stats.thisRun.brokenPages++;
      failureMemory?.noteLive(lease, harvest, notes);
      if (harvest.loss) this.#noteFailure(visit, harvest.loss, harvest, true);
      // What came by `this.fetch` can change while the page does not.
      if (harvest.loss || inputs.hasFetched) pageMemory?.forget(lease.key, notes);
      else pageMemory?.note(lease, response, harvest, notes);
      return this.#finish(visit, harvest.heldEntries, this.#deliverHeld(visit, harvest));
    });
  }

  async #fail(visit: Visit, error: RequestError): Promise<void> {
    const harvest = this.#harvestFor(visit);
    const isExcused = await this.#isExcused(visit, error);
    countFailure(this.#context, error);
    const handle = (): Promise<void> => harvest.handle(error);
    await this.#step(visit, harvest, handle, () => {
      const isLost = harvest.loss !== undefined || !(isExcused || harvest.hasYielded);
      this.#noteFailure(visit, error, harvest, isLost);
      return this.#finish(visit, harvest.heldEntries, this.#deliverHeld(visit, harvest));
    });
  }

  /** The web is full of dead links, and nothing was there to lose. */
  async #isExcused({ lease, origin }: Visit, error: RequestError): Promise<boolean> {
    if (isGone(error.response?.status)) return true;
    const isOwnFault = error.kind === "spider" || error.kind === "proxy";
    if (isOwnFault || !lease.request.depth || origin.domain.answered.has(origin.name)) return false;
    return !(await this.#parts.failureMemory?.hasAnswered(origin.name));
  }

  /** Runs the spider's code, and commits what it gave unless it was cut off. */
  #step(
    visit: Visit,
    harvest: Harvest,
    run: () => Promise<void>,
    finish: () => Promise<void>,
  ): Promise<void> {
    const runWhole = async (): Promise<void> => {
      try {
        await run();
        this.#assertWhole();
      } catch (error) {
        // The cap has counted its items so far, so they are kept even if its `this.fetch` was cut off.
        const isCapped = error instanceof Stopped && this.#context.ending.reason === "maxItems";
        if (!isCapped || this.#isClosed || harvest.heldItems.length === 0) throw error;
        harvest.isCut = true;
      }
      visit.activity.enter("output");
    };
    const commit = (): Promise<void> =>
      harvest.isCut ? this.#keepForLater(visit, harvest) : finish();
    return this.#parts.savedState?.step(runWhole, commit) ?? runWhole().then(commit);
  }

  #redirect(visit: Visit, next: RequestRecord): Promise<void> {
    this.#parts.failureMemory?.noteLive(visit.lease, { leadsOn: true }, visit.notes);
    const entry = this.#parts.intake.admit(next);
    return this.#finish(visit, entry ? [entry] : []);
  }

  #replay(visit: Visit, page: KnownPage): Promise<void> {
    const harvest = this.#harvestFor(visit);
    harvest.replay(page.yielded);
    this.#parts.pageMemory!.confirm(visit.lease, page, visit.notes);
    this.#parts.failureMemory?.noteLive(visit.lease, {}, visit.notes);
    countSkip(this.#context, visit.lease.request, "unchanged");
    return this.#finish(visit, harvest.heldEntries);
  }

  /** `maxItems` cut the callback short. The next run calls it again, and passes over these items. */
  #keepForLater(visit: Visit, harvest: Harvest): Promise<void> {
    const { lease } = visit;
    lease.request = { ...lease.request, ...harvest.ledger.marks };
    return this.#parts.progress.commit({
      updated: lease,
      lines: this.#deliverHeld(visit, harvest),
    });
  }

  #finish({ lease, notes, activity }: Visit, added: Entry[], lines?: OutputItem[]): Promise<void> {
    activity.enter("output");
    return this.#parts.progress.commit({ finished: lease, added, lines, notes });
  }

  #assertWhole(): void {
    if (this.#isClosed || (this.#context.job.saved && this.#parts.inline.wasCutOff))
      throw new Stopped();
  }

  #harvestFor({ lease, activity, origin }: Visit): Harvest {
    return new Harvest(this.#context, this.#parts, {
      request: lease.request,
      activity,
      tally: origin.domain.tally,
    });
  }

  #countPage({ origin }: Visit): void {
    this.#context.stats.totals.pagesCount++;
    origin.domain.tally.pages++;
  }

  /** A saved job counts its items here, so that its stats never get ahead of its files. */
  #deliverHeld({ origin }: Visit, { heldItems }: Harvest): OutputItem[] {
    for (const { item } of heldItems) this.#parts.delivery.count(item, origin.domain.tally);
    this.#parts.gate.changed(origin.domain);
    return heldItems.flatMap(({ item, line }) => (line ? { value: item, json: line } : []));
  }

  #noteFailure(
    { lease, notes }: Visit,
    error: RequestError,
    harvest: Harvest,
    isLost: boolean,
  ): void {
    const { failuresFile, failureMemory } = this.#parts;
    if (isLost) this.#context.stats.totals.lostRequestsCount++;
    failuresFile?.write(lease.request, error, this.#context.clock.now());
    failureMemory?.note(lease, { ...lease.request, ...harvest.ledger.callbackMarks }, error, notes);
  }
}
