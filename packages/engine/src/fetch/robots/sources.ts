import type { RequestRecord } from "@crawl/core/internal";
import type { Step } from "../../lib/compose.js";
import { originOf } from "../../lib/domain-key.js";
import type { Origin } from "../../scheduler/domain.js";
import type { Turn } from "../../scheduler/scheduler.js";
import type { Uses } from "../../store/run-parts.js";
import type { RobotsFile, RobotsFiles } from "../../store/store.js";
import { TransportError, type WholeResponse } from "../../transport/transport.js";
import type { Call, Download, Fetch } from "../call.js";
import { DownloadError } from "../errors.js";
import type { Homes } from "../homes.js";
import { redirectOf } from "../outcome.js";

// Where a robots.txt comes from: another crawl that has it, or else the site.

/** The longest that RFC 9309 allows. */
export const ROBOTS_FRESH_FOR_MS = 86_400_000;
/** RFC 9309 asks for at least 500 KiB and five redirects. */
export const MOST_ROBOTS_BYTES = 1024 * 1024;
const MOST_REDIRECTS = 10;
const NO_FILE = new Uint8Array();

export interface RobotsAsk {
  readonly origin: Origin;
  readonly request: RequestRecord;
  /** That of the queued request which waits for the file. */
  readonly turn: Turn | undefined;
}

export interface FetchedFile extends RobotsFile {
  /** The site may have answered so because of who asked, as with a 403. */
  readonly isPersonal?: boolean;
  /** The site's answer, if it came whole and direct, and anybody would get it. */
  readonly wire?: WholeResponse;
}

/** Gives the file that another crawl has fetched, or calls `next` to get it for all. */
export type RobotsSource = Step<RobotsAsk, FetchedFile>;

export type DownloadParts = Uses<"clock" | "sites"> & { homes: Homes };

export function storedRobots(files: RobotsFiles): RobotsSource {
  return async (ask, next) => {
    const stored = await files.get(ask.origin.name);
    if (stored) return stored;
    const file = await next(ask);
    files.put(ask.origin.name, file);
    return file;
  };
}

export async function downloadRobots(
  ask: RobotsAsk,
  fetch: Fetch,
  parts: DownloadParts,
): Promise<FetchedFile> {
  const last = await lastAnswer(ask, fetch, parts);
  const freshUntilMs = parts.clock.now() + ROBOTS_FRESH_FOR_MS;
  if (!last) return { body: NO_FILE, freshUntilMs, isPersonal: true };
  const { status, body, request } = last.response;
  const isPlain = status === 404 || status === 410 || (status < 300 && !isMarkup(body));
  const isWhole = request.url === ask.request.url && body.length < MOST_ROBOTS_BYTES;
  return {
    // A missing file is empty, and allows everything.
    body: status < 300 ? body : NO_FILE,
    freshUntilMs,
    isPersonal: !isPlain,
    wire: isPlain && isWhole ? last.wire : undefined,
  };
}

/** Gives the last answer after any redirects, unless that cannot be read. */
async function lastAnswer(
  { request, turn }: RobotsAsk,
  fetch: Fetch,
  { sites, homes }: DownloadParts,
): Promise<Download | undefined> {
  for (;;) {
    const call: Call = {
      request,
      origin: sites.origin(originOf(request.url)),
      purpose: "robots",
      turn,
    };
    const download = await fetch(call).catch(unlessUnreadable);
    if (!download) return undefined;
    const { response, refusal } = download;
    if (response.status >= 500 || response.status === 408 || refusal) {
      const message = `Its robots.txt is unreachable: the server answered ${response.status}.`;
      throw new DownloadError("status", message, {
        request: response.request,
        isRetryable: true,
      });
    }
    if (response.status < 300) return download;
    const redirect = redirectOf(request, download, MOST_REDIRECTS);
    if (redirect?.type !== "redirect") return download;
    request = redirect.next;
    homes.settle(request);
  }
}

/** A page in place of the file may be a challenge or a login. */
function isMarkup(body: Uint8Array): boolean {
  return new TextDecoder().decode(body.subarray(0, 256)).trimStart().startsWith("<");
}

/** A file that is there but will never be readable must not close the whole site for ever. */
function unlessUnreadable(error: any): undefined {
  const { cause } = error;
  const isLasting = cause instanceof TransportError && cause.recovery === "never";
  if (!isLasting || (cause.kind !== "protocol" && cause.kind !== "tooLarge")) throw error;
}
