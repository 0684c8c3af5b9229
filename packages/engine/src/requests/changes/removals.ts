import type { Boundaries } from "../../fetch/boundaries.js";
import { originOf } from "../../lib/domain-key.js";
import { NOTES, type SourceNote } from "../../store/notes.js";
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
    for (const [page, { pass: seenIn }] of sightings.byPage)
      if (seenIn < this.parts.pass.number && (await this.#hasLost(page, seenIn)))
        sightings.delete(page);
  }

  /** Comes last, since a page's note is the evidence for its items. */
  async forgetUnlinked(feed: ChangeFeed): Promise<void> {
    const { job, pass, log } = this.parts;
    let unreached = 0;
    for await (const [page, source] of NOTES.source.readAll(job)) {
      if (this.#isUnlinked(source))
        await feed.commitPaced(NOTES.source.write(new Map(), undefined, page));
      else if (source.pass < pass.number) unreached++;
    }
    if ((unreached > 0 || this.#hasHeldBack) && this.gaps.example)
      log.warn(
        `${unreached > 0 ? `Pages not reached: ${unreached}. Their items` : "Some missing items"} are not reported as removed while pages such as ${this.gaps.example} cannot be read.`,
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
    this.#hasHeldBack ||= parsedIn > seenIn && mayHaveMoved;
    return parsedIn > seenIn && !mayHaveMoved;
  }

  /** One that the settings now leave out may well be linked. */
  #isUnlinked({ pass: reachedIn, url, depth = 0 }: SourceNote): boolean {
    const { pass, settings, boundaries } = this.parts;
    if (reachedIn === pass.number || this.gaps.mayHidePage(url, reachedIn)) return false;
    return depth <= settings.maxDepth && !boundaries.isOffsite(originOf(url));
  }
}
