import type { Boundaries } from "../../fetch/boundaries.js";
import { originOf } from "../../lib/domain-key.js";
import { NOTES, type Notes, type SourceNote } from "../../store/notes.js";
import type { Uses } from "../../store/run-parts.js";
import type { Doubts } from "./doubts.js";
import type { ChangeFeed } from "./feed.js";
import type { Gaps } from "./gaps.js";

export interface RemovalParts extends Uses<"settings" | "log" | "clock" | "job" | "pass"> {
  boundaries: Boundaries;
}

/**
 * The end of a pass under `--changes`. An item is removed only if every page that has given it now
 * shows that it is gone. A run that is killed meanwhile leaves the rest to the next.
 */
export class Removals {
  constructor(
    private readonly parts: RemovalParts,
    private readonly feed: ChangeFeed,
    private readonly gaps: Gaps,
    private readonly doubts: Doubts,
  ) {}

  async write(): Promise<void> {
    const { job, pass, log } = this.parts;
    for await (const [digest, sightings] of this.#sightingsByItem()) {
      const notes: Notes = new Map();
      for (const [page, seenIn] of sightings) {
        if (seenIn === pass.number || !(await this.#hasLost(page, seenIn))) continue;
        sightings.delete(page);
        NOTES.sighting.write(notes, undefined, `${digest}/${page}`);
        // Or `incremental` would pass the page over if it came back as it was.
        NOTES.page.write(notes, undefined, page);
      }
      if (sightings.size === 0) await this.#remove(digest, notes);
      else if (notes.size > 0) await this.feed.commitPaced(notes);
    }

    let unreached = 0;
    for await (const [page, source] of NOTES.source.readAll(job)) {
      if (this.#isUnlinked(source))
        await this.feed.commitPaced(NOTES.source.write(new Map(), undefined, page));
      else if (source.pass < pass.number) unreached++;
    }
    await this.feed.commit(new Map());
    if (unreached > 0 && this.gaps.example)
      log.warn(
        `Pages not reached: ${unreached}. Their items are not reported as removed while pages such as ${this.gaps.example} cannot be read.`,
      );
  }

  /** Whether a page that last gave an item in that pass shows that it no longer does. */
  async #hasLost(page: string, seenIn: number): Promise<boolean> {
    const { gaps } = this;
    const source = await NOTES.source.read(this.parts.job, page);
    if (!source) return false;
    const { state, since, parsedIn = 0, gainedIn = 0 } = source;
    if (source.pass < this.parts.pass.number) return this.#isUnlinked(source);
    if (seenIn < this.doubts.since(source)) return false;
    if (state === "redirected") return !gaps.mayHideItem(since - 1);
    if (state !== "read") return gaps.isGoneForSure(source);
    // What a page gains can push an item on to another.
    const mayHaveMoved = gaps.hasPageOf(source) || (gainedIn > seenIn && gaps.mayHideItem(seenIn));
    return parsedIn > seenIn && !mayHaveMoved;
  }

  /** One that the settings now leave out may well be linked. */
  #isUnlinked({ pass: reachedIn, url, depth = 0 }: SourceNote): boolean {
    const { pass, settings, boundaries } = this.parts;
    if (reachedIn === pass.number || this.gaps.mayHidePage(url, reachedIn)) return false;
    return depth <= settings.maxDepth && !boundaries.isOffsite(originOf(url));
  }

  /** For each item: the pages that have given it, and when each last did. Notes come in the order of their names. */
  async *#sightingsByItem(): AsyncIterable<[digest: string, sightings: Map<string, number>]> {
    let group: [string, Map<string, number>] | undefined;
    for await (const [id, seenIn] of NOTES.sighting.readAll(this.parts.job)) {
      const [digest, page] = id.split("/") as [string, string];
      if (group && group[0] !== digest) yield group;
      if (group?.[0] !== digest) group = [digest, new Map()];
      group[1].set(page, seenIn);
    }
    if (group) yield group;
  }

  async #remove(digest: string, notes: Notes): Promise<void> {
    const last = await NOTES.item.read(this.parts.job, digest);
    NOTES.item.write(notes, undefined, digest);
    NOTES.itemKey.write(notes, undefined, digest);
    await this.feed.commitPaced(
      notes,
      last && { change: "removed", key: last.key, before: last.json },
    );
  }
}
