import { AsyncLocalStorage } from "node:async_hooks";
import { crc32 } from "node:zlib";
import type { RequestError } from "@crawl/core";
import type { RequestRecord } from "@crawl/core/internal";
import { isGate } from "../../fetch/walls/answer.js";
import { isNotice } from "../../fetch/walls/notice.js";
import { originOf, withoutQuery } from "../../lib/domain-key.js";
import { NOTES, type SourceNote } from "../../store/notes.js";
import type { Uses } from "../../store/run-parts.js";
import type { CallbackRun } from "../callback-run.js";
import { isGone } from "../dead-urls.js";
import { linkedKeyOf, linkKeyOf } from "../duplicates.js";
import type { Visit, VisitOutcome, VisitStep } from "../visit.js";
import { addressOf } from "./address.js";
import { chainFrom, type Moves } from "./moves.js";
import type { RemovalParts } from "./removals.js";

/** What is known of a page while its request is under way. */
interface Reading {
  readonly before: SourceNote | undefined;
  readonly body: Uint8Array | undefined;
  items: number;
  /** The digests of their keys. */
  readonly keys: Set<string>;
  hasGained: boolean;
  /** Its fetches that have failed so far, other than by 404 or 410. */
  readonly failures: { count: number; checksum: number };
  lacksFile?: true;
  hasGoneFetch?: true;
}

/** Notes what became of each page, by which a missing item is later told from one that was not looked for. */
export class Sources {
  readonly #readings = new WeakMap<Visit, Reading>();
  readonly #running = new AsyncLocalStorage<Reading>();

  constructor(
    private readonly parts: RemovalParts & Uses<"spider">,
    private readonly moves: Moves,
  ) {}

  readonly step: VisitStep = async (visit, next) => {
    const outcome = await next(visit);
    const state = stateOf(outcome);
    if (!state) return outcome;
    const { job } = this.parts;
    const { key, request } = visit.lease;
    const before = (await NOTES.source.read(job, key)) ?? (await this.moves.inherit(visit));
    // Of a callback that is run in two parts, it is not known what the first gave.
    const items = request.itemsDelivered ?? 0;
    const body = outcome.type === "page" ? outcome.download.response.body : undefined;
    const failures = { count: 0, checksum: 0 };
    const reading = {
      before,
      body,
      items,
      keys: new Set<string>(),
      hasGained: items > 0,
      failures,
    };
    this.#readings.set(visit, reading);
    // Its errback may give an item that lacks what it should have brought.
    if (outcome.type === "failed") countFailure(reading, request, outcome.error);

    if (isTurnedAway(outcome) && (await this.#gavePage(before)))
      this.#note(visit, "unread", { isGated: true, ...(!before!.parsedIn && { isList: false }) });
    else if (outcome.type === "redirect") this.#noteRedirect(visit, outcome.next, before);
    else if (outcome.type === "unchanged")
      this.#note(visit, state, { deepLinks: this.#deepLinks(outcome.requests, before) });
    else if (state !== "gone") this.#note(visit, state, {});
    else this.#note(visit, state, { wasNextPage: (await this.#isListPage(visit)) || undefined });
    return outcome;
  };

  /** The same work, in which a call of `noteFailedFetch` is put down to this page. */
  watching(visit: Visit, work: () => Promise<void>): () => Promise<void> {
    return () => this.#running.run(this.readingOf(visit), work);
  }

  /** Before Node 24, a storage that is left on slows every later promise of the process. */
  stopWatching(): void {
    this.#running.disable();
  }

  noteFailedFetch(request: RequestRecord, error: RequestError): void {
    const reading = this.#running.getStore();
    if (!reading) return;
    countFailure(reading, request, error);
    if (isGone(error.response?.status)) reading.hasGoneFetch = true;
  }

  /** Whether only `maxDepth` keeps it from being followed. */
  isBeyondDepth({ url, depth = 0, saveTo, callback }: RequestRecord): boolean {
    const { settings, boundaries } = this.parts;
    const givesNothing = saveTo && !callback;
    return depth > settings.maxDepth && !givesNothing && !boundaries.isOffsite(originOf(url));
  }

  /** Its callback has run to its end. Until then, a page counts as unread. */
  async notePage(visit: Visit, run: CallbackRun): Promise<void> {
    const { before, body, items, hasGained, failures } = this.readingOf(visit);
    const { number } = this.parts.pass;
    const gain = hasGained ? { gainedIn: number } : {};
    if (run.loss || (items === 0 && isNotice(body!))) return this.#note(visit, "unread", gain);
    const deepLinks = this.#deepLinks(run.deepRequests, before);
    const isEmpty = !run.hasItems && items === 0 && run.requests.length === 0;
    const emptied = isEmpty ? await this.#emptied(visit, before) : undefined;
    const isList =
      items > 1 || (items === 0 && run.hasFoundPage) || (before?.isList && !!before.parsedIn);
    // A list may have handed its items on to the new pages that it links to.
    if (isList && Object.values(deepLinks ?? {}).includes(number)) gain.gainedIn = number;
    this.#note(visit, "read", {
      hasLinks: run.requests.length > 0 || (failures.count > 0 && before?.hasLinks),
      isList,
      emptied,
      deepLinks,
      nextPage: isList && run.nextPage ? addressOf(run.nextPage.url) : undefined,
      parsedIn: number,
      ...gain,
    });
  }

  readingOf(visit: Visit): Reading {
    return this.#readings.get(visit)!;
  }

  /** By itself, or by a redirect. Some URLs, such as an account's, have only ever led to a login. */
  async #gavePage(source: SourceNote | undefined): Promise<boolean> {
    if (source?.parsedIn) return true;
    const target = source?.leadsTo && (await NOTES.source.read(this.parts.job, source.leadsTo));
    return !!target && !isGate(target.url);
  }

  #noteRedirect(visit: Visit, hop: RequestRecord, before: SourceNote | undefined): void {
    const leadsTo = linkKeyOf(hop, this.parts);
    this.moves.noteRedirect(before?.leadsTo, leadsTo);
    this.#note(visit, "redirected", { hasLinks: true, isList: true, leadsTo });
  }

  /** A next page is noted by the URL that was linked, which may have redirected here. */
  async #isListPage({ lease }: Visit): Promise<boolean> {
    for (const key of new Set([lease.key, linkedKeyOf(lease, this.parts)]))
      if (await NOTES.list.read(this.parts.job, key)) return true;
    return false;
  }

  /** For a page that gives nothing. A list's last page may have had only one item. */
  async #emptied(visit: Visit, before: SourceNote | undefined): Promise<SourceNote["emptied"]> {
    if (visit.lease.request.saveTo && !before?.isList) return undefined;
    const since = this.parts.pass.number;
    if (!before?.parsedIn) return { since, gaveIn: (before?.since ?? since) - 1, isNew: true };
    const wasList = before.isList || (await this.#isListPage(visit));
    return before.emptied ?? (wasList ? { since, gaveIn: before.parsedIn } : undefined);
  }

  #deepLinks(
    requests: readonly RequestRecord[],
    before: SourceNote | undefined,
  ): SourceNote["deepLinks"] {
    const urls = requests
      .filter((each) => this.isBeyondDepth(each))
      .map(({ url }) => addressOf(url));
    const sinceOf = (url: string): number => before?.deepLinks?.[url] ?? this.parts.pass.number;
    return urls.length > 0 ? Object.fromEntries(urls.map((url) => [url, sinceOf(url)])) : undefined;
  }

  #note(visit: Visit, state: SourceNote["state"], news: Partial<SourceNote>): void {
    const { pass, clock } = this.parts;
    const { before, failures, lacksFile, hasGoneFetch } = this.readingOf(visit);
    const { key, request } = visit.lease;
    // Of several requests for one page, any that failed may have been the one with the item.
    const hasFailed = before?.pass === pass.number && before.state === "unread" && !before.isGated;
    if (hasFailed && !pass.isRetrying) return;
    const isAsBefore = before?.state === state;
    const now = { since: pass.number, sinceMs: clock.now() };
    const note: SourceNote = {
      ...before,
      isGated: undefined,
      missed: undefined,
      failures: failuresNote(failures, before?.failures, now),
      lacksFile,
      hasGoneFetch,
      ...news,
      url: addressOf(request.url),
      referer: request.referer && addressOf(request.referer),
      chainFrom: chainFrom(request),
      depth: request.depth,
      pass: pass.number,
      state,
      ...(isAsBefore ? { since: before.since, sinceMs: before.sinceMs } : now),
    };
    visit.transaction.addNotes((notes) => NOTES.source.write(notes, note, key));
  }
}

function countFailure(reading: Reading, { url, saveTo }: RequestRecord, error: RequestError): void {
  if (saveTo) reading.lacksFile = true;
  if (isGone(error.response?.status)) return;
  reading.failures.count++;
  // A file's query is often a signature, which is new in each pass.
  reading.failures.checksum += crc32(saveTo ? withoutQuery(url) : url);
}

function failuresNote(
  { count, checksum }: Reading["failures"],
  before: SourceNote["failures"],
  now: { since: number; sinceMs: number },
): SourceNote["failures"] {
  if (count === 0) return undefined;
  const since = checksum === before?.checksum ? before.since : now.since;
  const sinceMs = before && count <= before.count ? before.sinceMs : now.sinceMs;
  return { count, checksum, since, sinceMs };
}

/** Nothing, if the request is not over or another stands for it. */
function stateOf(outcome: VisitOutcome): SourceNote["state"] | undefined {
  switch (outcome.type) {
    case "page":
      return "unread";
    case "unchanged":
      return "read";
    case "redirect":
      return "redirected";
    case "failed":
      return isGone(outcome.error.response?.status) ? "gone" : "unread";
    case "skipped":
      if (outcome.reason === "duplicate" || outcome.reason === "trap") return undefined;
      return outcome.reason === "failedBefore" ? "gone" : "unread";
    default:
      return undefined;
  }
}

/** A redirect to a login, a consent page or a closed sign is no evidence that anything is gone. */
function isTurnedAway(outcome: VisitOutcome): boolean {
  return outcome.type === "redirect" && isGate(outcome.next.url);
}
