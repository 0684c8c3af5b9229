import type { Boundaries } from "../../fetch/boundaries.js";
import { originOf } from "../../lib/domain-key.js";
import { type Missed, NOTES, type SightingNote, type SourceNote } from "../../store/notes.js";
import type { Uses } from "../../store/run-parts.js";
import type { Doubts } from "./doubts.js";
import type { ChangeFeed } from "./feed.js";
import type { Gaps } from "./gaps.js";
import type { Sightings } from "./sightings.js";

export interface RemovalParts extends Uses<"settings" | "log" | "clock" | "job" | "pass"> {
  boundaries: Boundaries;
}

/**
 * Finds the evidence for removals, at the end of a pass. An item is removed only if every page that
 * has given it now shows that it is gone.
 */
export class Removals {
  #hasHeldBack = false;

  constructor(
    private readonly parts: RemovalParts,
    private readonly gaps: Gaps,
    private readonly doubts: Doubts,
  ) {}

  /** Takes out the pages that show that they no longer give the item. */
  async dropLost(sightings: Sightings): Promise<void> {
    const { job, pass } = this.parts;
    for (const [page, sighting] of sightings.byPage) {
      const source = sighting.pass < pass.number && (await NOTES.source.read(job, page));
      if (!source) continue;
      if (this.#hasLost(source, sighting)) sightings.delete(page);
      else if (!sighting.missed && sighting.pass < (source.parsedIn ?? 0))
        sightings.set(page, { ...sighting, missed: this.#now() });
    }
  }

  /** Comes last, since a page's note is the evidence for its items. */
  async forgetUnlinked(feed: ChangeFeed): Promise<void> {
    const { job, pass, log } = this.parts;
    let unreached = 0;
    for await (const [page, source] of NOTES.source.readAll(job)) {
      if (source.pass === pass.number) continue;
      const kept = this.#isUnlinked(source) ? undefined : { missed: this.#now(), ...source };
      if (kept) unreached++;
      if (!kept || !source.missed)
        await feed.commitPaced(NOTES.source.write(new Map(), kept, page));
    }
    if ((unreached > 0 || this.#hasHeldBack) && this.gaps.example)
      log.warn(
        `${unreached > 0 ? `Pages not reached: ${unreached}. Their items` : "Some missing items"} are not reported as removed while pages such as ${this.gaps.example} cannot be read.`,
      );
  }

  /** Whether a page that gave an item in an earlier pass shows that it no longer does. */
  #hasLost(source: SourceNote, { pass: seenIn, missed, hasMoved }: SightingNote): boolean {
    const { gaps } = this;
    const { state, since, sinceMs, parsedIn = 0, gainedIn = 0 } = source;
    if (source.pass < this.parts.pass.number) return this.#isUnlinked(source);
    if (seenIn < this.doubts.since(source)) return false;
    // The old URL may be a page of its own, which that list links to.
    if (hasMoved && gaps.mayListHide(seenIn)) return false;
    if (state === "redirected") return !gaps.mayHideItem(since - 1, { since, sinceMs });
    if (state !== "read") return gaps.isGoneForSure(source);
    // What a page gains can push an item on to another.
    const mayBeHidden = gaps.mayHideItem(seenIn, missed) || gaps.mayHaveLastPageOf(source, missed);
    const mayHaveMoved = gaps.hasPageOf(source, missed) || (gainedIn > seenIn && mayBeHidden);
    this.#hasHeldBack ||= parsedIn > seenIn && mayHaveMoved;
    return parsedIn > seenIn && !mayHaveMoved;
  }

  /** One that the settings now leave out may well be linked. */
  #isUnlinked(source: SourceNote): boolean {
    const { settings, boundaries } = this.parts;
    const { url, depth = 0 } = source;
    if (this.gaps.mayHidePage(source)) return false;
    return depth <= settings.maxDepth && !boundaries.isOffsite(originOf(url));
  }

  #now(): Missed {
    return { since: this.parts.pass.number, sinceMs: this.parts.clock.now() };
  }
}
