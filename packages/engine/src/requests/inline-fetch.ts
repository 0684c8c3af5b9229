import { AsyncLocalStorage } from "node:async_hooks";
import { type Request, RequestError, type Response } from "@crawl/core";
import { recordOf, type RequestRecord, requestOf } from "@crawl/core/internal";
import { deferred, type Deferred } from "../lib/deferred.js";
import type { Context } from "../context/context.js";
import { Stopped } from "../context/ending.js";
import { countFailure, countSkip } from "../context/outcomes.js";
import type { Boundaries } from "../fetch/boundaries.js";
import { SkipError } from "../fetch/errors.js";
import type { MiddlewareChain } from "../fetch/middleware.js";
import { backoffMs, judgeDownload, judgeError, type Verdict } from "../fetch/verdict.js";
import { traceHome } from "../transport/credentials.js";
import type { Robots } from "../fetch/robots/robots.js";
import { originOf } from "../lib/domain-key.js";
import { alarm } from "../lib/alarms.js";

export interface InlineFetchParts {
  middleware: MiddlewareChain;
  robots: Robots;
  boundaries: Boundaries;
}

/** `this.fetch`: one request with its redirects and retries, through the gate but not the queue. */
export class InlineFetch {
  active = 0;
  /** The end of the crawl cut one short, so a callback that caught that may have left work undone. */
  wasCutOff = false;

  readonly #context: Context;
  readonly #parts: InlineFetchParts;
  readonly #sleeping = new Set<Deferred>();
  readonly #caller = new AsyncLocalStorage<{ hasFetched: boolean }>();

  constructor(context: Context, parts: InlineFetchParts) {
    this.#context = context;
    this.#parts = parts;
    const { signal } = context.ending;
    signal.addEventListener("abort", () =>
      this.#sleeping.forEach(({ reject }) => reject(signal.reason)),
    );
  }

  /** Tells `caller` if its work fetches. That slows every promise, so only `incremental` asks. */
  watch(caller: { hasFetched: boolean }, work: () => Promise<void>): Promise<void> {
    return this.#context.settings.incremental ? this.#caller.run(caller, work) : work();
  }

  async fetch(request: Request): Promise<Response> {
    const caller = this.#caller.getStore();
    if (caller) caller.hasFetched = true;
    const record = { ...recordOf(request) };
    if (this.#parts.boundaries.mayBeSteered(record)) record.publicOnly = true;
    if (record.referer) traceHome(record, { url: record.referer, homeOrigin: record.homeOrigin });
    this.active++;
    try {
      return await this.#follow(record);
    } catch (error) {
      if (error instanceof Stopped) this.wasCutOff = true;
      throw error;
    } finally {
      this.active--;
      this.#context.scheduler.wake();
    }
  }

  async #follow(first: RequestRecord): Promise<Response> {
    const context = this.#context;
    for (let record = first; ;) {
      const verdict = await this.#try(record);
      switch (verdict.type) {
        case "page":
          context.stats.evidence.fetches++;
          return verdict.download.response;
        case "redirect":
          record = verdict.next;
          break;
        case "retry":
          record = { ...record, failedAttempts: (record.failedAttempts ?? 0) + 1 };
          context.stats.totals.retriesCount++;
          await this.#sleep(backoffMs(record.failedAttempts!, verdict.error, context.random));
          break;
        case "skipped":
          countSkip(context, record, verdict.reason);
          throw final(new SkipError(verdict.reason, requestOf(record)));
        case "failed":
          countFailure(context, verdict.error);
          throw final(verdict.error);
      }
    }
  }

  async #try(record: RequestRecord): Promise<Verdict> {
    const { sites, settings, ending } = this.#context;
    const { middleware, robots, boundaries } = this.#parts;
    ending.signal.throwIfAborted();
    if (boundaries.isOffsite(originOf(record.url))) return { type: "skipped", reason: "offsite" };
    try {
      const origin = sites.origin(originOf(record.url));
      if (robots.needsLoading(origin)) await robots.load(origin, record);
      if (!robots.allows(origin, record.url)) return { type: "skipped", reason: "robots" };
      return judgeDownload(record, await middleware.send(record), settings);
    } catch (error) {
      return judgeError(record, error, settings);
    }
  }

  async #sleep(delayMs: number): Promise<void> {
    const { alarms, clock, ending } = this.#context;
    ending.signal.throwIfAborted();
    const sleep = deferred();
    this.#sleeping.add(sleep);
    alarms.set(alarm(sleep.resolve), clock.now() + delayMs);
    await sleep.promise.finally(() => this.#sleeping.delete(sleep));
  }
}

/** A plain error, which a middleware that lets it through will not see retried as its own. */
function final({ kind, message, request, response, cause }: RequestError): RequestError {
  return new RequestError(kind, message, { request, response, cause });
}
