import { AsyncLocalStorage } from "node:async_hooks";
import { isDeepStrictEqual } from "node:util";
import type { RequestError } from "@crawl/core";
import { redactUrl, type RequestRecord, withoutFragment, withoutLogin } from "@crawl/core/internal";
import { type Answer, isClosedSign, leadsToGate } from "../../fetch/walls/answer.js";
import { isNotice } from "../../fetch/walls/page-key.js";
import type { ItemKey } from "../../items/item-key.js";
import type { Output } from "../../items/output.js";
import { withoutQuery } from "../../lib/domain-key.js";
import { NOTES, type Notes, type SourceNote } from "../../store/notes.js";
import type { Uses } from "../../store/run-parts.js";
import { missedFiles } from "../../verdict/judge.js";
import { type Circumstances, hasItsItems } from "../../verdict/verdicts.js";
import type { CallbackRun } from "../callback-run.js";
import { isGone } from "../dead-urls.js";
import type { Visit, VisitOutcome, VisitStep } from "../visit.js";
import { Doubts } from "./doubts.js";
import { type Change, ChangeFeed } from "./feed.js";
import { Gaps } from "./gaps.js";
import { type RemovalParts, Removals } from "./removals.js";

/** What is known of a page while its request is under way. */
interface Reading {
  readonly before: SourceNote | undefined;
  readonly body: Uint8Array | undefined;
  items: number;
  hasGained: boolean;
  /** Its fetches that have failed so far, other than by 404 or 410. */
  failures: number;
  lacksFile?: true;
}

/** For `--changes`: compares each item with its last version, and notes what became of each page. */
export class Changes {
  readonly #readings = new WeakMap<Visit, Reading>();
  readonly #running = new AsyncLocalStorage<Reading>();
  readonly #feed: ChangeFeed;

  constructor(
    private readonly parts: RemovalParts & Circumstances & Uses<"commits" | "stats">,
    private readonly output: Output,
  ) {
    this.#feed = new ChangeFeed(output, parts.commits);
  }

  begin(): Promise<void> {
    // Items outlive young collections while they wait for their commit, and V8 would let that garbage
    // grow to three times the live heap.
    process.getBuiltinModule("node:v8").setFlagsFromString("--heap-growing-percent=30");
    return this.output.begin();
  }

  /** Writes what had to wait for the end of the pass, if it is over. Tells whether the file is whole. */
  async close(timeUp: AbortSignal | undefined): Promise<boolean> {
    if (this.parts.ending.reason === "finished") await this.#endPass();
    return this.output.close(timeUp);
  }

  readonly step: VisitStep = async (visit, next) => {
    const outcome = await next(visit);
    const state = stateOf(outcome);
    if (!state) return outcome;
    const { job } = this.parts;
    const { key, request } = visit.lease;
    const before = await NOTES.source.read(job, key);
    // Of a callback that is run in two parts, it is not known what the first gave.
    const items = request.itemsDelivered ?? 0;
    const body = outcome.type === "page" ? outcome.download.response.body : undefined;
    const reading: Reading = { before, body, items, hasGained: items > 0, failures: 0 };
    this.#readings.set(visit, reading);
    // Its errback may give the item without the file.
    if (outcome.type === "failed" && request.saveTo) countFailure(reading, request, outcome.error);

    if (before?.parsedIn && isTurnedAway(outcome)) this.#note(visit, "unread", { isGated: true });
    else if (state === "redirected") this.#note(visit, state, { hasLinks: true, isList: true });
    else if (state !== "gone") this.#note(visit, state, {});
    else this.#note(visit, state, { wasNextPage: (await NOTES.list.read(job, key)) && true });
    return outcome;
  };

  /** The same work, in which a call of `noteFailedFetch` is put down to this page. */
  watching(visit: Visit, work: () => Promise<void>): () => Promise<void> {
    return () => this.#running.run(this.#readings.get(visit)!, work);
  }

  noteFailedFetch(request: RequestRecord, error: RequestError): void {
    const reading = this.#running.getStore();
    if (reading) countFailure(reading, request, error);
  }

  /** Its callback has run to its end. Until then, a page counts as unread. */
  notePage(visit: Visit, { loss, requests, hasFoundPage }: CallbackRun): void {
    const { before, body, items, hasGained, failures } = this.#readings.get(visit)!;
    const { number } = this.parts.pass;
    const gain = hasGained ? { gainedIn: number } : {};
    if (loss || (items === 0 && isNotice(body!))) return this.#note(visit, "unread", gain);
    this.#note(visit, "read", {
      hasLinks: requests.length > 0 || (failures > 0 && before?.hasLinks),
      isList: items > 1 || (items === 0 && hasFoundPage) || (before?.isList && !!before.parsedIn),
      parsedIn: number,
      ...gain,
    });
  }

  /** A page gives an item. Without `json` it is a duplicate, which still shows that the item is there. */
  async noteItem(visit: Visit, key: ItemKey, json: string | undefined): Promise<void> {
    const { job, pass } = this.parts;
    const reading = this.#readings.get(visit)!;
    const sighting = `${key.digest}/${visit.lease.key}`;
    reading.items++;
    reading.hasGained ||= (await NOTES.sighting.read(job, sighting)) === undefined;
    const notes: Notes = NOTES.sighting.write(new Map(), pass.number, sighting);
    const before = json && (await NOTES.item.read(job, key.digest))?.json;
    let change: Change | undefined;
    if (json && !isSameItem(json, before)) {
      const version = { key: key.json, json };
      if (before && reading.lacksFile) {
        NOTES.heldItem.write(notes, { ...version, page: visit.lease.key }, key.digest);
      } else {
        NOTES.item.write(notes, version, key.digest);
        change = { change: before ? "changed" : "added", key: key.json, item: json, before };
      }
    }
    // As an item with no output of its own, it is kept or dropped together with the page's others.
    void visit.transaction.addItem(undefined, () => void this.#feed.commit(notes, change));
  }

  async #endPass(): Promise<void> {
    const { parts } = this;
    const { stats, settings } = parts;
    const totals = { stats: stats.current(), evidence: stats.evidence, run: stats.thisRun };
    const doubts = new Doubts(parts, missedFiles(totals, settings.expect).length > 0);
    await doubts.settle(this.#feed);
    if (await hasItsItems(totals, parts))
      await new Removals(parts, this.#feed, await Gaps.find(parts, doubts), doubts).write();
  }

  #note(visit: Visit, state: SourceNote["state"], news: Partial<SourceNote>): void {
    const { pass, clock } = this.parts;
    const { before, failures: count, lacksFile } = this.#readings.get(visit)!;
    const { key, request } = visit.lease;
    // Of several requests for one page, any that failed may have been the one with the item.
    const hasFailed = before?.pass === pass.number && before.state === "unread" && !before.isGated;
    if (hasFailed && !pass.isRetrying) return;
    const isAsBefore = before?.state === state;
    const now = { since: pass.number, sinceMs: clock.now() };
    const hasMoreFailures = count > (before?.failures?.count ?? 0);
    const note: SourceNote = {
      ...before,
      isGated: undefined,
      failures: count > 0 ? { ...(hasMoreFailures ? now : before!.failures!), count } : undefined,
      lacksFile,
      ...news,
      url: addressOf(request.url),
      referer: request.referer && addressOf(request.referer),
      depth: request.depth,
      pass: pass.number,
      state,
      ...(isAsBefore ? { since: before.since, sinceMs: before.sinceMs } : now),
    };
    visit.transaction.addNotes((notes) => NOTES.source.write(notes, note, key));
  }
}

function countFailure(reading: Reading, { saveTo }: RequestRecord, error: RequestError): void {
  if (saveTo) reading.lacksFile = true;
  if (!isGone(error.response?.status)) reading.failures++;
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
  if (outcome.type !== "redirect") return false;
  const answer: Answer = { type: "redirect", key: withoutQuery(outcome.next.url) };
  return leadsToGate(answer) || isClosedSign(answer);
}

function addressOf(url: string): string {
  return redactUrl(withoutFragment(withoutLogin(url)));
}

/** The order of an item's fields is no change. */
function isSameItem(json: string, before: string | undefined): boolean {
  return json === before || (!!before && isDeepStrictEqual(JSON.parse(json), JSON.parse(before)));
}
