import { AsyncLocalStorage } from "node:async_hooks";
import { type Middleware, Request, Response } from "@crawl/core";
import {
  checkNotFetchRequest,
  headerRecordOf,
  noteAsked,
  recordOf,
  requestOf,
  type RequestRecord,
  withLoginOf,
  withoutLogin,
} from "@crawl/core/internal";
import { originOf } from "../lib/domain-key.js";
import { Stopped } from "../lib/ending.js";
import type { Sites } from "../scheduler/sites.js";
import type { Secrets } from "../secrets/secrets.js";
import { isHarmless, isRedirectedAway, traceHome } from "../transport/credentials.js";
import type { Call, Download, Fetch, FetchStep } from "./call.js";
import { DownloadError, SkipError, spiderError } from "./errors.js";
import type { Homes } from "./homes.js";

/** The spider's own middleware, as one step of the chain. */
export class UserMiddleware {
  /** Absent without middleware, because tracking calls slows every promise in the process. */
  readonly step: FetchStep | undefined;

  readonly #isInside = new AsyncLocalStorage<boolean>();
  /** How much other code of the spider's is running as a middleware. */
  #others = 0;

  constructor(
    private readonly middleware: readonly Middleware[],
    private readonly sites: Sites,
    private readonly homes: Homes,
    private readonly secrets: Secrets,
  ) {
    if (middleware.length === 0) return;
    // What a middleware itself fetches skips the middleware, or it would never end.
    this.step = (call, next) =>
      call.isFromMiddleware ? next(call) : this.#isInside.run(true, () => this.#run(call, next));
  }

  /** Whether the code that is running is a middleware's. */
  get isCalling(): boolean {
    return this.#isTracking && this.#isInside.getStore() === true;
  }

  /** Marks a call that a middleware makes, for the steps above this one. */
  readonly mark: FetchStep = (call, next) => {
    call.isFromMiddleware = this.isCalling;
    return next(call);
  };

  /** Starts work that is no middleware's own, though one may have woken the scheduler. */
  outside<Result>(work: () => Result): Result {
    return this.#isTracking ? this.#isInside.run(false, work) : work();
  }

  /** Runs other code of the spider's that a request waits for. What it fetches counts as a middleware's. */
  async asMiddleware<Result>(work: () => Promise<Result>): Promise<Result> {
    this.#others++;
    try {
      return await this.#isInside.run(true, work);
    } finally {
      this.#others--;
      if (!this.#isTracking) this.close();
    }
  }

  get #isTracking(): boolean {
    return this.step !== undefined || this.#others > 0;
  }

  close(): void {
    this.#isInside.disable();
  }

  async #run(call: Call, fetch: Fetch): Promise<Download> {
    const { activity } = call;
    const downloads: Download[] = [];

    const send = async (request: Request): Promise<Response> => {
      const record = this.#confined(recordOf(request), call);
      const origin = this.sites.origin(originOf(record.url));
      activity?.enter("download");
      const sending = fetch({ ...call, request: record, origin, asked: call.request });
      const download = await sending.finally(() => activity?.enter("middleware"));
      downloads.push(download);
      noteAsked(download.response, call.request);
      return download.response;
    };
    const step = async (index: number, request: Request): Promise<Response> => {
      checkNotFetchRequest(request);
      if (!(request instanceof Request)) throw new TypeError("next() takes a Request, or nothing.");
      if (index > 0) this.secrets.note(recordOf(request));
      const middleware = this.middleware[index];
      if (!middleware) return send(request);
      const response = await middleware(request, (next = request) => step(index + 1, next));
      if (response instanceof Response) return response;
      throw new TypeError(
        "A middleware must give a Response from @crawl/core, as in: return next(request).",
      );
    };

    // A copy, so that a token added for this send is neither saved nor reused by a retry.
    const request = requestOf({ ...call.request });
    try {
      activity?.enter("middleware");
      const response = await step(0, request);
      const download = downloads.find((each) => each.response === response);
      return (
        download ?? {
          ...downloads.at(-1),
          response: answering(request, response),
          wire: downloads.at(-1)?.wire,
          refusal: undefined,
        }
      );
    } catch (error) {
      const isOurs = [Stopped, DownloadError, SkipError].some((kind) => error instanceof kind);
      throw isOurs ? error : spiderError("a middleware", error, request);
    }
  }

  /** What may be sent of the request that the middleware made of `asked`. */
  #confined(given: RequestRecord, { request: asked, ofPage }: Call): RequestRecord {
    // It may have been built anew, or for another origin.
    const request = { ...given, url: withLoginOf(asked.url, given.url) };
    traceHome(request, asked);
    this.homes.settle(request);
    const origin = originOf(request.url);
    const isLedAway = ofPage?.isLedAway ?? isRedirectedAway(asked);
    if (!isLedAway || origin !== originOf(asked.url)) return request;

    // A middleware that signs each request for one site does not expect to be led to another.
    const headers = Object.entries(request.headers ?? {});
    const added = headers.flatMap(([name, value]) =>
      isHarmless(name) || value === asked.headers?.[name] ? [] : [name],
    );
    const fix = "To send them, set that domain's headers in domains.";
    const source = `What a middleware adds to ${ofPage ? "a page's own request" : "a redirect"}`;
    this.homes.warnOfWithheld(source, added, origin, fix);
    request.headers = Object.fromEntries(headers.filter(([name]) => !added.includes(name)));
    const url = new URL(withLoginOf(asked.url, withoutLogin(request.url)));
    const { search, searchParams: askedFor } = new URL(asked.url);
    if ([...url.searchParams.keys()].some((name) => !askedFor.has(name))) url.search = search;
    return { ...request, url: url.href };
  }
}

/** A response that a middleware built answers the request that the middleware was given. */
function answering(request: Request, response: Response): Response {
  const { url, status, body, encoding, fetched, screenshot } = response;
  const headers = headerRecordOf(response);
  const content = { status, body, headers, fetched, screenshot };
  return new Response(url, { ...content, request: request.replace({ encoding }) });
}
