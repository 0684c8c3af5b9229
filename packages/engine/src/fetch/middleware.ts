import { AsyncLocalStorage } from "node:async_hooks";
import { Request, Response } from "@crawl/core";
import {
  checkNotFetchRequest,
  headerRecordOf,
  recordOf,
  type RequestRecord,
  requestOf,
} from "@crawl/core/internal";
import type { Activity } from "../context/activities.js";
import type { Context } from "../context/context.js";
import { Stopped } from "../context/ending.js";
import type { Turn } from "../scheduler/scheduler.js";
import type { Download, Downloader } from "./downloader.js";
import { DownloadError, SkipError, spiderError } from "./errors.js";

/** Runs the spider's middleware around each download. */
export class MiddlewareChain {
  readonly #context: Context;
  readonly #downloader: Downloader;
  /** Absent without middleware, because tracking calls slows every promise in the process. */
  readonly #isInside: AsyncLocalStorage<boolean> | undefined;

  constructor(context: Context, downloader: Downloader) {
    this.#context = context;
    this.#downloader = downloader;
    if (context.settings.middleware.length > 0) this.#isInside = new AsyncLocalStorage();
  }

  /** A download that a middleware itself asks for skips the chain, which would never end. */
  send(record: RequestRecord, turn?: Turn, activity?: Activity): Promise<Download> {
    if (!this.#isInside || this.#isInside.getStore())
      return this.#downloader.send(record, { turn });
    return this.#isInside.run(true, () => this.#run(record, turn, activity));
  }

  /** Starts work that is no middleware's own, though one may have woken the scheduler. */
  outside<Result>(work: () => Result): Result {
    return this.#isInside ? this.#isInside.run(false, work) : work();
  }

  close(): void {
    this.#isInside?.disable();
  }

  async #run(record: RequestRecord, turn?: Turn, activity?: Activity): Promise<Download> {
    const { middleware } = this.#context.settings;
    const downloads: Download[] = [];

    const step = async (index: number, request: Request): Promise<Response> => {
      checkNotFetchRequest(request);
      if (!(request instanceof Request)) throw new TypeError("next() takes a Request, or nothing.");
      if (index === middleware.length) {
        activity?.enter("download");
        const sending = this.#downloader.send(recordOf(request), { turn });
        downloads.push(await sending.finally(() => activity?.enter("middleware")));
        return downloads.at(-1)!.response;
      }
      const response = await middleware[index]!(request, (next = request) => step(index + 1, next));
      if (response instanceof Response) return response;
      throw new TypeError(
        "A middleware must give a Response from @crawl/core, as in: return next(request).",
      );
    };

    // A copy, so that a token added for this send is neither saved nor reused by a retry.
    const request = requestOf({ ...record });
    try {
      activity?.enter("middleware");
      const response = await step(0, request);
      return (
        downloads.find((download) => download.response === response) ??
        madeUp(response, request, downloads)
      );
    } catch (error) {
      if (error instanceof Stopped) throw error;
      const isOfThisRequest = error instanceof DownloadError || error instanceof SkipError;
      throw isOfThisRequest ? error : spiderError("a middleware", error, request);
    }
  }
}

/** A response that a middleware built answers the request that the middleware was given. */
function madeUp(response: Response, request: Request, downloads: Download[]): Download {
  const { url, status, body } = response;
  const made = new Response(url, {
    status,
    body,
    headers: headerRecordOf(response),
    request: request.replace({ encoding: response.encoding }),
  });
  return { response: made, refusal: undefined, isPublic: downloads.at(-1)?.isPublic ?? true };
}
