import { type Request, RequestError, type Response } from "@crawl/core";
import { noteReader, type Reader, recordOf, type RequestRecord } from "@crawl/core/internal";
import type { Boundaries } from "../fetch/boundaries.js";
import { SkipError } from "../fetch/errors.js";
import type { Homes } from "../fetch/homes.js";
import type { Attempt } from "../fetch/outcome.js";
import { originOf } from "../lib/domain-key.js";
import { Stopped } from "../lib/ending.js";
import type { Uses } from "../store/run-parts.js";
import type { Changes } from "./changes/changes.js";
import type { Notices } from "./detours/notices.js";
import type { Incremental } from "./incremental.js";
import { loseToWall } from "./lose-to-wall.js";

interface Parts extends Uses<"ending" | "scheduler" | "sites" | "stats" | "outcomes"> {
  boundaries: Boundaries;
  homes: Homes;
  reader: Reader;
  notices: Notices;
  incremental: Incremental | undefined;
  changes: Changes | undefined;
}

/** `this.fetch`: the same attempts as a queued request makes, with the waiting done in place. */
export class InlineFetch {
  active = 0;
  /** The end of the crawl has cut one short. */
  wasCutOff = false;

  constructor(
    private readonly parts: Parts,
    private readonly attempt: Attempt,
  ) {}

  async fetch(given: Request): Promise<Response> {
    const { boundaries, homes, incremental, changes, scheduler } = this.parts;
    const request = { ...recordOf(given) };
    if (boundaries.mayBeSteered(request)) request.publicOnly = true;
    homes.admitFetch(request);
    incremental?.noteFetch();
    this.active++;
    try {
      return await this.#follow(request);
    } catch (error) {
      if (error instanceof Stopped) this.wasCutOff = true;
      if (error instanceof RequestError) changes?.sources.noteFailedFetch(request, error);
      throw error;
    } finally {
      this.active--;
      scheduler.wake();
    }
  }

  /** Made apart from the fetch, so as not to keep its response alive. */
  #losing(request: RequestRecord): () => void {
    let isLost = false;
    return () => {
      if (!isLost) loseToWall(this.parts, request, "this.fetch had already returned it.");
      isLost = true;
    };
  }

  async #follow(request: RequestRecord): Promise<Response> {
    const { ending, scheduler, sites, stats, outcomes } = this.parts;
    const onRetracted = this.#losing(request);
    for (;;) {
      ending.signal.throwIfAborted();
      const origin = sites.origin(originOf(request.url));
      const outcome = await this.attempt({ request, origin, purpose: "page", onRetracted });
      switch (outcome.type) {
        case "page":
          stats.evidence.fetches++;
          await this.parts.notices.noteExit(request);
          noteReader(outcome.download.response, this.parts.reader);
          return outcome.download.response;
        case "redirect":
          request = outcome.next;
          break;
        case "retry":
          request = outcome.next;
          await scheduler.whenOpen(origin, request.notBeforeMs);
          break;
        case "later":
          await scheduler.whenOpen(origin);
          break;
        case "skipped":
          outcomes.skipped(request, outcome.reason);
          throw asFinal(new SkipError(outcome.reason, request));
        case "failed":
          outcomes.failed(outcome.error);
          throw asFinal(outcome.error);
      }
    }
  }
}

/** A plain error, so that a middleware which lets it through does not have its own request retried. */
function asFinal({ kind, message, request, response, cause }: RequestError): RequestError {
  return new RequestError(kind, message, { request, response, cause });
}
