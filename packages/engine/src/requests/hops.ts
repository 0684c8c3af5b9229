import { isDeepStrictEqual } from "node:util";
import { callbackOf, type RequestRecord } from "@crawl/core/internal";
import { deferred, type Deferred } from "../lib/deferred.js";
import type { Uses } from "../store/run-parts.js";
import type { Session } from "../store/store.js";
import { isGone } from "./dead-urls.js";
import type { Notices } from "./detours/notices.js";
import { isFiltered, reasonForSeen, returnsToChain } from "./duplicates.js";
import type { Enqueuer } from "./enqueue.js";
import { type StaleHopParts, StaleHops } from "./stale-hops.js";
import type { Visit, VisitOutcome, VisitStep } from "./visit.js";

const DUPLICATE: VisitOutcome = { type: "skipped", reason: "duplicate" };

interface Parts extends StaleHopParts, Uses<"commits" | "job"> {
  session: Session;
  notices: Notices;
}

/**
 * The hops of redirects. One is a duplicate only of a request that gave a page, or waits to: many
 * pages may pass one consent address. That is known only when the hop's turn comes, so it is judged then.
 */
export class Hops {
  /** The keys being fetched, and what a hop to one of them waits for. */
  readonly #underWay = new Map<string, Deferred | undefined>();
  readonly #stale: StaleHops;

  constructor(
    private readonly parts: Parts,
    private readonly enqueuer: Enqueuer,
  ) {
    this.#stale = new StaleHops(parts);
  }

  readonly step: VisitStep = async (visit, next) => {
    const { key, request } = visit.lease;
    const isJudged = request.redirects !== undefined && isFiltered(request);
    while (isJudged && this.#underWay.has(key)) await this.#waitForOther(visit);
    const isFirst = !this.#underWay.has(key);
    if (isFirst) this.#underWay.set(key, undefined);
    try {
      if (isJudged && (await this.#isOrphan(visit))) {
        // The source's new hop comes later in the queue, and may have this key.
        visit.transaction.addMark("open", key);
        return DUPLICATE;
      }
      if (isJudged && (await this.#isDuplicate(visit))) {
        await this.parts.notices.noteEnd(visit);
        return { type: "skipped", reason: reasonForSeen(request) };
      }
      const outcome = await next(visit);
      const renewal = request.issued && this.#stale.renewalOf(request, outcome);
      if (renewal) {
        await this.enqueue(visit, renewal);
        return { type: "moved" };
      }
      const noting = outcome.type === "page" && this.parts.notices.noteEnd(visit);
      const waiting = noting && (await noting);
      // With no mark, the request that first asked for this page gets it, for its own callback or `meta`.
      if (waiting && callbackOf(waiting) !== callbackOf(request)) return outcome;
      if (waiting && !isDeepStrictEqual(waiting.meta, request.meta)) return DUPLICATE;
      if (outcome.type === "redirect") visit.transaction.addMark("open", key);
      else if (endsChain(request, outcome)) visit.transaction.addMark("given", key);
      return outcome;
    } finally {
      if (isFirst) {
        this.#underWay.get(key)?.resolve();
        this.#underWay.delete(key);
      }
    }
  };

  async enqueue(visit: Visit, { wasSeen: _earlier, ...next }: RequestRecord): Promise<void> {
    const hop = this.#stale.stamp(next, visit.lease.request);
    const entry = this.enqueuer.entryFor(hop);
    if (!entry) return;
    if (!entry.unique || returnsToChain(hop))
      return visit.transaction.addRequest({ ...entry, unique: false });
    // In a farm, a hop whose source is unfinished may be a live worker's.
    const firstKey = this.parts.job.agreeOn ? undefined : entry.key;
    const first = { ...entry.request, issued: { ...hop.issued!, firstKey } };
    if (await this.parts.commits.addIfNew({ ...entry, request: first }))
      return visit.transaction.addMark("open", entry.key);
    const isOpen = await this.parts.session.hasMark("open", entry.key);
    const request = isOpen ? hop : { ...hop, wasSeen: true };
    visit.transaction.addRequest({ ...entry, unique: false, request });
  }

  /**
   * A new hop is saved before its source is finished, which marks it. If a run was killed between the
   * two, the source makes the chain again, perhaps with another token in the URL.
   */
  async #isOrphan({ lease: { key, request } }: Visit): Promise<boolean> {
    const { issued } = request;
    if (issued?.firstKey !== key || !this.#stale.isFromEarlierRun(issued)) return false;
    return !(await this.parts.session.hasMark("open", key));
  }

  async #waitForOther({ lease: { key }, turn }: Visit): Promise<void> {
    turn.end(); // The other may need the slot.
    const done = this.#underWay.get(key) ?? deferred();
    this.#underWay.set(key, done);
    await done.promise;
  }

  async #isDuplicate({ lease: { key, request } }: Visit): Promise<boolean> {
    const { session } = this.parts;
    if (await session.hasMark("given", key)) return true;
    return request.wasSeen === true && !(await session.hasMark("open", key));
  }
}

/** With the page, or with word that there is none. After any other failure the next hop may fare better. */
function endsChain({ redirects }: RequestRecord, outcome: VisitOutcome): boolean {
  if (outcome.type === "page") return (redirects ?? outcome.next) !== undefined;
  if (!redirects) return false;
  return outcome.type === "failed"
    ? isGone(outcome.error.response?.status)
    : outcome.type === "unchanged";
}
