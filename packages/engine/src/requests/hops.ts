import type { RequestRecord } from "@crawl/core/internal";
import { deferred, type Deferred } from "../lib/deferred.js";
import { KeySet } from "../store/memory/key-set.js";
import { NOTES } from "../store/notes.js";
import type { Uses } from "../store/run-parts.js";
import { isGone } from "./dead-urls.js";
import { isFiltered, reasonForSeen, returnsToChain } from "./duplicates.js";
import type { Enqueuer } from "./enqueue.js";
import type { Visit, VisitOutcome, VisitStep } from "./visit.js";

/**
 * `open`: no link waits to give this key's page, since it redirected or a hop was the first to name it.
 * `given`: a hop has given the page since. A key with neither mark belongs to the link that named it.
 */
type Mark = "open" | "given";

/**
 * The hops of redirects. One is a duplicate only of a request that gave a page, or waits to: many
 * pages may pass one consent address. That is known only when the hop's turn comes, so it is judged then.
 */
export class Hops {
  /** The keys being fetched, and what a hop to one of them waits for. */
  readonly #underWay = new Map<string, Deferred | undefined>();
  /** A saved job keeps the marks as notes, and these are on their way there. */
  readonly #unsaved = new Map<Visit, string[]>();
  readonly #inMemory = { open: new KeySet(), given: new KeySet() };

  constructor(
    private readonly parts: Uses<"job" | "pass" | "commits">,
    private readonly enqueuer: Enqueuer,
  ) {}

  readonly step: VisitStep = async (visit, next) => {
    const { key, request } = visit.lease;
    const isJudged = request.redirects !== undefined && isFiltered(request);
    while (isJudged && this.#underWay.has(key)) await this.#waitForOther(visit);
    const isFirst = !this.#underWay.has(key);
    if (isFirst) this.#underWay.set(key, undefined);
    try {
      if (isJudged && (await this.#isDuplicate(visit)))
        return { type: "skipped", reason: reasonForSeen(request) };
      const outcome = await next(visit);
      if (outcome.type === "redirect") this.#mark(visit, "open", key);
      else if (endsChain(request, outcome)) this.#mark(visit, "given", key);
      return outcome;
    } finally {
      if (isFirst) {
        this.#underWay.get(key)?.resolve();
        this.#underWay.delete(key);
      }
    }
  };

  async enqueue(visit: Visit, { wasSeen: _earlier, ...hop }: RequestRecord): Promise<void> {
    const entry = this.enqueuer.entryFor(hop);
    if (!entry) return;
    if (!entry.unique || returnsToChain(hop))
      return visit.transaction.addRequest({ ...entry, unique: false });
    if (await this.parts.commits.addIfNew(entry)) return this.#mark(visit, "open", entry.key);
    visit.transaction.addRequest({ ...entry, unique: false, request: { ...hop, wasSeen: true } });
  }

  /** The visit is committed, or never will be. */
  end(visit: Visit): void {
    this.#unsaved.delete(visit);
  }

  async #waitForOther({ lease: { key }, turn }: Visit): Promise<void> {
    turn.end(); // The other may need the slot.
    const done = this.#underWay.get(key) ?? deferred();
    this.#underWay.set(key, done);
    await done.promise;
  }

  async #isDuplicate({ lease: { key, request } }: Visit): Promise<boolean> {
    if (await this.#has("given", key)) return true;
    return request.wasSeen === true && !(await this.#has("open", key));
  }

  async #has(mark: Mark, key: string): Promise<boolean> {
    const { job, pass } = this.parts;
    if (!job.saved) return this.#inMemory[mark].has(key);
    for (const marks of this.#unsaved.values()) if (marks.includes(mark + key)) return true;
    return (await NOTES[mark].read(job, key)) === pass.number;
  }

  #mark(visit: Visit, mark: Mark, key: string): void {
    const { job, pass } = this.parts;
    if (!job.saved) return void this.#inMemory[mark].add(key);
    this.#unsaved.set(visit, [...(this.#unsaved.get(visit) ?? []), mark + key]);
    visit.transaction.addNotes((notes) => NOTES[mark].write(notes, pass.number, key));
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
