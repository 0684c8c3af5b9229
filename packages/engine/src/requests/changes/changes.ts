import type { ItemKey } from "../../items/item-key.js";
import type { Output } from "../../items/output.js";
import { collectGarbageSooner } from "../../lib/heap-growth.js";
import type { Uses } from "../../store/run-parts.js";
import { missedFiles } from "../../verdict/judge.js";
import { type Circumstances, hasItsItems } from "../../verdict/verdicts.js";
import type { Visit } from "../visit.js";
import { Doubts } from "./doubts.js";
import { ChangeFeed } from "./feed.js";
import { Gaps } from "./gaps.js";
import { Moves } from "./moves.js";
import { type RemovalParts, Removals } from "./removals.js";
import { Sightings } from "./sightings.js";
import { Sources } from "./sources.js";
import { Versions } from "./versions.js";

/** For `--changes`: compares each item with the last pass's, and at the end finds those that are gone. */
export class Changes {
  readonly sources: Sources;
  readonly #feed: ChangeFeed;
  readonly #versions: Versions;
  readonly #moves: Moves;

  constructor(
    private readonly parts: RemovalParts & Circumstances & Uses<"spider" | "commits" | "stats">,
    private readonly output: Output,
  ) {
    this.#feed = new ChangeFeed(output, parts.commits);
    this.#versions = new Versions(parts);
    this.#moves = new Moves(parts, this.#feed);
    this.sources = new Sources(parts, this.#moves);
  }

  begin(): Promise<void> {
    // Items outlive young collections while they wait for their commit.
    collectGarbageSooner();
    return this.output.begin();
  }

  /** Writes what had to wait for the end of the pass, if it is over. Tells whether the file is whole. */
  async close(timeUp: AbortSignal | undefined): Promise<boolean> {
    if (this.parts.ending.reason === "finished") await this.#endPass();
    return this.output.close(timeUp);
  }

  /** A page gives an item. Unless it `isFirst` it is a duplicate, which still shows that the item is there. */
  async noteItem(visit: Visit, key: ItemKey, json: string, isFirst: boolean): Promise<void> {
    const { job, pass } = this.parts;
    const reading = this.sources.readingOf(visit);
    const [page, sightings] = [visit.lease.key, new Sightings(key.digest)];
    reading.items++;
    const before = await sightings.read(job, page);
    // Of a page's own items with one key, the first counts.
    if (reading.keys.has(key.digest) || (before?.pass === pass.number && !pass.isRetrying)) return;
    reading.keys.add(key.digest);
    reading.hasGained ||= !before;
    const item = { key: key.json, json };
    const isDoubted = reading.lacksFile ?? reading.hasGoneFetch ?? reading.failures.count > 0;
    const change = await this.#versions.note(sightings, { page, item, before, isFirst, isDoubted });
    // As an item with no output of its own, it is kept or dropped together with the page's others.
    const { notes } = sightings;
    void visit.transaction.addItem(undefined, () => void this.#feed.commit(notes, change));
  }

  /** A run that is killed meanwhile leaves the rest to the next. */
  async #endPass(): Promise<void> {
    const { parts } = this;
    const { job, stats, settings } = parts;
    await this.#moves.finish();
    const totals = { stats: stats.current(), evidence: stats.evidence, run: stats.thisRun };
    const doubts = new Doubts(parts, missedFiles(totals, settings.expect).length > 0);
    const removals = (await hasItsItems(totals, parts))
      ? new Removals(parts, await Gaps.find(parts, doubts), doubts)
      : undefined;
    for await (const sightings of Sightings.ofEachItem(job)) {
      await removals?.dropLost(sightings);
      const change = await this.#versions.settle(sightings, doubts);
      if (sightings.notes.size > 0) await this.#feed.commitPaced(sightings.notes, change);
    }
    await removals?.forgetUnlinked(this.#feed);
    await this.#feed.commit(new Map());
  }
}
