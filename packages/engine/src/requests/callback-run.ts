import { Request, RequestError, type Response } from "@crawl/core";
import {
  callbackOf,
  checkResult,
  type Handler,
  MarkupTooLargeError,
  noteReader,
  type Reader,
  recordOf,
  type RequestRecord,
  requestOf,
  resultsOf,
} from "@crawl/core/internal";
import type { Boundaries } from "../fetch/boundaries.js";
import { spiderError } from "../fetch/errors.js";
import type { Homes } from "../fetch/homes.js";
import type { KnownLogins } from "../fetch/logins/known-logins.js";
import { Invalid } from "../items/pipelines.js";
import { nextTurn } from "../lib/clock.js";
import { Stopped } from "../lib/ending.js";
import type { Uses } from "../store/run-parts.js";
import type { Changes } from "./changes/changes.js";
import { CAPPED, type Deliver } from "./deliver.js";
import type { Enqueuer } from "./enqueue.js";
import { ItemPositions } from "./item-positions.js";
import { outlineOf, repeatsSegment } from "./traps.js";
import type { Visit } from "./visit.js";

export interface CallbackRunParts extends Uses<
  "spider" | "settings" | "clock" | "ending" | "commits" | "outcomes"
> {
  boundaries: Boundaries;
  homes: Homes;
  logins: KnownLogins;
  reader: Reader;
  enqueuer: Enqueuer;
  deliver: Deliver;
  changes: Changes | undefined;
}

/** A callback that never awaits would otherwise keep signals, timers and the queue waiting. */
const RESULTS_PER_PAUSE = 4096;

/** What the framework writes on a request as it goes, which a request made from it must not inherit. */
const HISTORY = [
  "redirects",
  "unfilteredChain",
  "wasSeen",
  "chainStart",
  "issued",
  "doubtedUrl",
  "file",
  "failedAttempts",
  "notBeforeMs",
  "itemsDelivered",
  "itemsLost",
  "refererOutline",
] as const;

/** Runs the spider's code for one request, and passes on what it gives. */
export class CallbackRun {
  /** The items that were delivered, and the requests that were given. Only `incremental` keeps them all. */
  readonly items: object[] = [];
  readonly requests: RequestRecord[] = [];
  /** For `--changes`: those of its requests that lie beyond `maxDepth`. */
  readonly deepRequests: RequestRecord[] = [];
  readonly positions: ItemPositions;
  hasYielded = false;
  /** Even if none was delivered. */
  hasItems = false;
  /** It led to a page that no other had lately. */
  hasFoundPage = false;
  /** `maxItems` left no room for the next item. */
  isCut = false;
  /** The first error in the spider's code. */
  error: RequestError | undefined;
  /** The first reason why something that it should have given is missing. */
  loss: RequestError | undefined;

  readonly #source: RequestRecord;
  #response: Response | undefined;
  #outline: string | undefined;
  #isFromPublicPage: boolean;
  /** `null` once there are several. */
  #nextPage: RequestRecord | null | undefined;

  constructor(
    private readonly parts: CallbackRunParts,
    private readonly visit: Visit,
  ) {
    this.#source = visit.lease.request;
    this.#isFromPublicPage = this.#source.publicOnly === true;
    this.positions = new ItemPositions(this.#source);
  }

  /** Its only request for its own callback, which is how a list leads to its next page. */
  get nextPage(): RequestRecord | undefined {
    return this.#nextPage ?? undefined;
  }

  async parse(response: Response, isPublic: boolean): Promise<void> {
    this.#response = response;
    noteReader(response, this.parts.reader);
    this.#isFromPublicPage = isPublic;
    const callback = callbackOf(this.#source);
    if (callback) await this.#call(callback, response);
    if (this.isCut) return;
    this.positions.endCallback();
    if (this.error && this.parts.spider.onError) await this.#call("onError", this.error);
  }

  async handle(error: RequestError): Promise<void> {
    const { spider, boundaries } = this.parts;
    this.#response = error.response;
    if (error.response) noteReader(error.response, this.parts.reader);
    this.positions.endCallback();
    if (error.response) this.#isFromPublicPage ||= boundaries.isPublicPage(error.response.url);
    const handler = this.#source.errback ?? (spider.onError && "onError");
    if (handler) await this.#call(handler, error);
  }

  async #call(handler: Handler, argument: unknown): Promise<void> {
    const { spider, clock, commits, ending } = this.parts;
    const name = `${typeof handler === "string" ? handler : handler.name || "a callback"}()`;
    const method = typeof handler === "string" ? Reflect.get(spider, handler) : handler;
    let count = 0;
    try {
      this.visit.activity.enter("callback");
      for await (const value of await resultsOf(method.call(spider, argument))) {
        const taking = this.#take(value, name);
        if (taking) await taking;
        if (this.isCut) break;
        if (++count % RESULTS_PER_PAUSE > 0) continue;
        await commits.commit();
        await nextTurn(clock);
        ending.signal.throwIfAborted();
      }
    } catch (error) {
      this.#report(error, name);
    }
  }

  /** One bad value costs only itself: the callback goes on. */
  #take(value: unknown, where: string): Promise<void> | undefined {
    try {
      const result = checkResult(value);
      if (!result) return undefined;
      this.hasYielded = true;
      if (!(result instanceof Request)) return this.#takeItem(result);
      const request = recordOf(result);
      const waiting = this.parts.enqueuer.prepare(this.visit, request);
      if (waiting) return waiting.then(() => this.#take(result, where));
      this.#takeRequest(request);
      const [page, response] = [this.#source, this.#response];
      if (request.body && response) return this.parts.logins.note(request, { page, response });
    } catch (error) {
      this.#report(error, where);
    }
    return undefined;
  }

  #takeRequest(given: RequestRecord): void {
    const { enqueuer, boundaries, homes } = this.parts;
    const request = this.#asChild(homes.admitChild(given, this.#source));
    const isOwnLink = request.referer === undefined || request.referer === this.#response?.url;
    if (isOwnLink ? this.#isFromPublicPage : boundaries.isPublicPage(request.referer!))
      request.publicOnly = true;
    enqueuer.check(request);
    this.#keep(this.requests, request);
    const isForOwnCallback = callbackOf(request) === callbackOf(this.#source);
    if (isForOwnCallback && this.#nextPage !== null)
      this.#nextPage = !this.#nextPage || this.#nextPage.url === request.url ? request : null;
    if (!enqueuer.follow(this.visit, request)) {
      if (this.parts.changes?.sources.isBeyondDepth(request)) this.deepRequests.push(request);
      return;
    }
    this.hasFoundPage = true;
    if (this.#response && repeatsSegment(request))
      request.refererOutline = this.#outline ??= outlineOf(this.#response);
  }

  /** The request, one step deeper than this page's. */
  #asChild(given: RequestRecord): RequestRecord {
    const depth = (this.#source.depth ?? 0) + 1;
    const { referer, redirects, failedAttempts, itemsDelivered, refererOutline } = given;
    // A link may be on a page from `this.fetch`, and a copy of this page's request is no deeper.
    if (
      referer !== undefined &&
      (redirects ?? failedAttempts ?? itemsDelivered ?? refererOutline) === undefined
    )
      return given.depth === depth ? given : { ...given, depth: Math.max(given.depth ?? 0, depth) };
    // One that was built by hand, or copied from one that has been sent, starts afresh.
    const request = { ...given, depth, referer: this.#response?.url };
    for (const name of HISTORY) if (name in request) delete request[name];
    return request;
  }

  async #takeItem(given: object): Promise<void> {
    this.hasItems = true;
    if (this.positions.passesOver()) return;
    try {
      const item = await this.parts.deliver(this.visit, given);
      if (item === CAPPED) return void (this.isCut = true);
      if (item instanceof Invalid) return this.#loseInvalid(item);
      this.positions.dealtWith();
      if (item) this.#keep(this.items, item);
    } catch (error) {
      this.#report(error, "the handling of an item");
      this.positions.lose();
    }
  }

  /** A callback may give without end. For all but `incremental`, the first tells enough. */
  #keep<Value>(list: Value[], value: Value): void {
    if (list.length === 0 || this.parts.settings.incremental) list.push(value);
  }

  #loseInvalid({ problems }: Invalid): void {
    const details = { request: requestOf(this.#source), response: this.#response };
    this.positions.lose();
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
    this.parts.outcomes.failed(error);
  }
}
