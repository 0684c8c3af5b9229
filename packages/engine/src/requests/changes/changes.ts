import { isDeepStrictEqual } from "node:util";
import { redactUrl, withoutFragment, withoutLogin } from "@crawl/core/internal";
import { type Answer, isClosedSign, leadsToGate } from "../../fetch/walls/answer.js";
import { NOTICE, pageKeyOf } from "../../fetch/walls/page-key.js";
import type { ItemKey } from "../../items/item-key.js";
import type { Output } from "../../items/output.js";
import { withoutQuery } from "../../lib/domain-key.js";
import { NOTES, type Notes, type SourceNote } from "../../store/notes.js";
import type { Uses } from "../../store/run-parts.js";
import { type Circumstances, hasItsItems } from "../../verdict/verdicts.js";
import type { CallbackRun } from "../callback-run.js";
import { isGone } from "../dead-urls.js";
import type { Visit, VisitOutcome, VisitStep } from "../visit.js";
import { type Change, ChangeFeed } from "./feed.js";
import { Gaps } from "./gaps.js";
import { type RemovalParts, Removals } from "./removals.js";

/** What is known of a page while its request is under way. */
interface Reading {
  readonly before: SourceNote | undefined;
  readonly body: Uint8Array | undefined;
  items: number;
  hasGained: boolean;
}

/** For `--changes`: compares each item with its last version, and notes what became of each page. */
export class Changes {
  readonly #readings = new WeakMap<Visit, Reading>();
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

  /** Writes the removals, if the pass is over and has its items. Tells whether the file is whole. */
  async close(timeUp: AbortSignal | undefined): Promise<boolean> {
    const { ending, stats } = this.parts;
    const totals = { stats: stats.current(), evidence: stats.evidence, run: stats.thisRun };
    if (ending.reason === "finished" && (await hasItsItems(totals, this.parts)))
      await new Removals(this.parts, this.#feed, await Gaps.find(this.parts)).write();
    return this.output.close(timeUp);
  }

  readonly step: VisitStep = async (visit, next) => {
    const outcome = await next(visit);
    const state = stateOf(outcome);
    if (!state) return outcome;
    const before = await NOTES.source.read(this.parts.job, visit.lease.key);
    // Of a callback that is run in two parts, it is not known what the first gave.
    const items = visit.lease.request.itemsDelivered ?? 0;
    const body = outcome.type === "page" ? outcome.download.response.body : undefined;
    this.#readings.set(visit, { before, body, items, hasGained: items > 0 });
    if (before?.parsedIn && isTurnedAway(outcome)) this.#note(visit, "unread", { isGated: true });
    else this.#note(visit, state, state === "redirected" ? { hasLinks: true, isList: true } : {});
    return outcome;
  };

  /** Its callback has run to its end. Until then, a page counts as unread. */
  notePage(visit: Visit, { loss, requests, hasFoundPage }: CallbackRun): void {
    const { before, body, items, hasGained } = this.#readings.get(visit)!;
    const { number } = this.parts.pass;
    const gain = hasGained ? { gainedIn: number } : {};
    const isNotice = items === 0 && pageKeyOf(body!, () => false).key === NOTICE;
    if (loss || isNotice) return this.#note(visit, "unread", gain);
    this.#note(visit, "read", {
      hasLinks: requests.length > 0,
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
      NOTES.item.write(notes, { key: key.json, json }, key.digest);
      change = { change: before ? "changed" : "added", key: key.json, item: json, before };
    }
    // As an item with no output of its own, it is kept or dropped together with the page's others.
    void visit.transaction.addItem(undefined, () => void this.#feed.commit(notes, change));
  }

  #note(visit: Visit, state: SourceNote["state"], news: Partial<SourceNote>): void {
    const { pass, clock } = this.parts;
    const { before } = this.#readings.get(visit)!;
    const { key, request } = visit.lease;
    // Of several requests for one page, any that failed may have been the one with the item.
    const hasFailed = before?.pass === pass.number && before.state === "unread" && !before.isGated;
    if (hasFailed && !pass.isRetrying) return;
    const isAsBefore = before?.state === state;
    const note: SourceNote = {
      ...before,
      isGated: undefined,
      ...news,
      url: addressOf(request.url),
      referer: request.referer && addressOf(request.referer),
      depth: request.depth,
      pass: pass.number,
      state,
      since: isAsBefore ? before.since : pass.number,
      sinceMs: isAsBefore ? before.sinceMs : clock.now(),
    };
    visit.transaction.addNotes((notes) => NOTES.source.write(notes, note, key));
  }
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
