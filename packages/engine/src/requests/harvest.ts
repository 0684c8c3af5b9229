import { Request, RequestError, type Response } from "@crawl/core";
import {
  checkResult,
  type Handler,
  MarkupTooLargeError,
  recordOf,
  type RequestRecord,
  requestOf,
  resultsOf,
} from "@crawl/core/internal";
import type { Activity } from "../context/activities.js";
import type { Context } from "../context/context.js";
import { Stopped } from "../context/ending.js";
import { countFailure } from "../context/outcomes.js";
import type { Boundaries } from "../fetch/boundaries.js";
import { spiderError } from "../fetch/errors.js";
import type { Entry } from "../store/job.js";
import type { Progress } from "../saved/progress.js";
import type { Tally } from "../scheduler/tallies.js";
import { traceHome } from "../transport/credentials.js";
import { nextTurn } from "../lib/clock.js";
import type { Delivery, Scraped } from "./delivery.js";
import type { Intake } from "./intake.js";
import { ItemLedger } from "./item-ledger.js";
import { Invalid, type Items } from "./items.js";

export interface HarvestParts {
  intake: Intake;
  items: Items;
  delivery: Delivery;
  progress: Progress;
  boundaries: Boundaries;
}

/** A callback that never awaits would otherwise keep signals, timers and the frontier waiting. */
const RESULTS_PER_TURN = 4096;

/** Runs the spider's code for one request, and gathers what it gives. */
export class Harvest {
  /** In a saved job: the items, and the requests that a second run would not find as duplicates. */
  readonly heldItems: Scraped[] = [];
  readonly heldEntries: Entry[] = [];
  /** Every request that was given, if the crawl is incremental. */
  readonly yielded: RequestRecord[] = [];
  /** Which items have been dealt with, in this run and in earlier ones. */
  readonly ledger: ItemLedger;
  /** It gave an item or a request. */
  hasYielded = false;
  /** It gave a request. */
  leadsOn = false;
  /** `maxItems` left no room for the next item. */
  isCut = false;
  /** The first error in the spider's code. */
  error: RequestError | undefined;
  /** The first reason why something that it should have given is missing. */
  loss: RequestError | undefined;

  readonly #context: Context;
  readonly #parts: HarvestParts;
  readonly #source: RequestRecord;
  readonly #activity: Activity;
  readonly #tally: Tally;
  #response: Response | undefined;
  #isFromPublicPage: boolean;
  /** `null` once there are several. */
  #nextPage: RequestRecord | null | undefined;

  constructor(
    context: Context,
    parts: HarvestParts,
    visit: { request: RequestRecord; activity: Activity; tally: Tally },
  ) {
    this.#context = context;
    this.#parts = parts;
    this.#source = visit.request;
    this.#activity = visit.activity;
    this.#tally = visit.tally;
    this.#isFromPublicPage = visit.request.publicOnly === true;
    this.ledger = new ItemLedger(visit.request);
  }

  /** Its only request for its own callback, which is how a list leads to its next page. */
  get nextPage(): RequestRecord | undefined {
    return this.#nextPage ?? undefined;
  }

  async parse(response: Response, isPublic: boolean): Promise<void> {
    this.#response = response;
    this.#isFromPublicPage = isPublic;
    await this.#run(this.#source.callback ?? "parse", response);
    if (this.isCut) return;
    this.ledger.endCallback();
    if (this.error && this.#context.spider.onError) await this.#run("onError", this.error);
  }

  async handle(error: RequestError): Promise<void> {
    this.#response = error.response;
    this.ledger.endCallback();
    if (error.response)
      this.#isFromPublicPage ||= this.#parts.boundaries.isPublicPage(error.response.url);
    const handler = this.#source.errback ?? (this.#context.spider.onError && "onError");
    if (handler) await this.#run(handler, error);
  }

  /** Queues the requests that an unchanged page gave in an earlier pass. */
  replay(records: readonly RequestRecord[]): void {
    for (const record of records) {
      this.#queue({ ...record, depth: (this.#source.depth ?? 0) + (record.redirects ? 0 : 1) });
    }
  }

  async #run(handler: Handler, argument: unknown): Promise<void> {
    const { spider, clock } = this.#context;
    const name = `${typeof handler === "string" ? handler : handler.name || "a callback"}()`;
    const method = typeof handler === "string" ? Reflect.get(spider, handler) : handler;
    let count = 0;
    try {
      this.#activity.enter("callback");
      for await (const value of await resultsOf(method.call(spider, argument))) {
        const taking = this.#take(value, name);
        if (taking) await taking;
        if (this.isCut) break;
        if (++count % RESULTS_PER_TURN > 0) continue;
        await this.#parts.progress.commit();
        await nextTurn(clock);
        this.#context.ending.signal.throwIfAborted();
      }
    } catch (error) {
      this.#report(error, name);
    }
  }

  /** One bad value costs only itself: the callback goes on. */
  #take(value: unknown, where: string): Promise<void> | undefined {
    try {
      const result = checkResult(value);
      if (result) this.hasYielded = true;
      if (result instanceof Request) this.#takeRequest(recordOf(result));
      else if (result) return this.#takeItem(result);
    } catch (error) {
      this.#report(error, where);
    }
    return undefined;
  }

  #takeRequest(given: RequestRecord): void {
    const { intake, boundaries } = this.#parts;
    const response = this.#response;
    const depth = (this.#source.depth ?? 0) + 1;
    let record = given;
    if (given.referer === undefined || hasHistory(given)) record = this.#descendant(given, depth);
    // A copy of this page's request, or a link on a page from `this.fetch`, still leads deeper.
    else if (given.depth !== depth) record = { ...given, depth: Math.max(given.depth ?? 0, depth) };
    const isOwnLink = record.referer === undefined || record.referer === response?.url;
    if (isOwnLink ? this.#isFromPublicPage : boundaries.isPublicPage(record.referer!))
      record.publicOnly = true;
    intake.check(record);
    if (this.#context.settings.incremental) this.yielded.push(record);
    this.#noteLead(record);
    this.#queue(record);
  }

  #noteLead(record: RequestRecord): void {
    this.leadsOn = true;
    if (this.#nextPage === null) return;
    if ((record.callback ?? "parse") !== (this.#source.callback ?? "parse")) return;
    this.#nextPage = !this.#nextPage || this.#nextPage.url === record.url ? record : null;
  }

  /** A request that was built by hand, or copied from one that has been sent, starts afresh. */
  #descendant(given: RequestRecord, depth: number): RequestRecord {
    const record = { ...given, depth, referer: this.#response?.url };
    for (const name of HISTORY) if (name in record) delete record[name];
    return record;
  }

  #queue(record: RequestRecord): void {
    const entry = this.#parts.intake.admit(record);
    if (!entry) return;
    traceHome(record, this.#source);
    if (entry.unique || !this.#context.job.saved) this.#parts.progress.add(entry);
    else this.heldEntries.push(entry);
  }

  async #takeItem(given: object): Promise<void> {
    const { items, delivery } = this.#parts;
    const { job, ending } = this.#context;
    if (this.ledger.passesOver()) return;
    while (!items.allowance.hasRoom && !items.allowance.isSpent) await items.allowance.settled();
    if (items.allowance.isSpent) return void (this.isCut = true);

    let isKept = false;
    const reserving = items.allowance.reserve();
    try {
      if (reserving && !(await reserving)) return void (this.isCut = true);
      this.#activity.enter("pipeline");
      const item = await items.process(given, this.#source.url);
      if (item instanceof Invalid) return this.#loseInvalid(item);
      if (!item) return this.ledger.dealtWith();
      const scraped = delivery.prepare(item);
      this.#activity.enter("output");
      const taken = delivery.send(scraped);
      isKept = true;
      this.ledger.dealtWith();
      if (job.saved) this.heldItems.push(scraped);
      else delivery.count(item, this.#tally);
      if (taken) await taken;
    } catch (error) {
      if (error instanceof Stopped) throw error;
      items.drop(given, this.#source.url, "it caused an error");
      this.ledger.lose();
      this.#report(error, "the handling of an item");
    } finally {
      items.allowance.settle(isKept);
      if (items.allowance.isSpent) ending.abort("maxItems");
      this.#activity.enter("callback");
    }
  }

  #loseInvalid({ problems }: Invalid): void {
    const details = { request: requestOf(this.#source), response: this.#response };
    this.ledger.lose();
    this.loss ??= new RequestError(
      "spider",
      `An item does not match itemSchema: ${problems}`,
      details,
    );
  }

  #report(cause: unknown, where: string): void {
    if (cause instanceof Stopped) throw cause;
    const response = this.#response;
    const request = response?.request ?? requestOf(this.#source);
    const error =
      cause instanceof MarkupTooLargeError
        ? new RequestError("tooLarge", cause.message, { request, response, cause })
        : spiderError(where, cause, request, response);
    this.error ??= error;
    this.loss ??= error;
    countFailure(this.#context, error);
  }
}

const HISTORY = [
  "redirects",
  "unfilteredChain",
  "failedAttempts",
  "notBeforeMs",
  "itemsDelivered",
  "itemsLost",
] as const;

function hasHistory({ redirects, failedAttempts, itemsDelivered }: RequestRecord): boolean {
  return (redirects ?? failedAttempts ?? itemsDelivered) !== undefined;
}
