import { NOTES, type SourceNote } from "../../store/notes.js";
import type { Uses } from "../../store/run-parts.js";
import type { ChangeFeed } from "./feed.js";

type Parts = Uses<"settings" | "clock" | "job" | "pass">;

/**
 * A spider that catches a failed fetch gives an item without its file, or no item. That is our
 * failure, and no change of the site's.
 */
export class Doubts {
  constructor(
    private readonly parts: Parts,
    /** Nearly all files have failed in this pass, so even their 404s are no evidence. */
    private readonly areFilesRefused: boolean,
  ) {}

  /** The pass from which a page may have given less than it has, or 0 if there is no such doubt. */
  since({ pass: reachedIn, failures, lacksFile }: SourceNote): number {
    const { pass, clock, settings } = this.parts;
    if (reachedIn !== pass.number) return 0;
    if (lacksFile && this.areFilesRefused) return pass.number;
    // A picture that stays broken must not hold its page's removals back for ever.
    const isRecent = failures && clock.now() < failures.sinceMs + settings.rememberFailuresMs;
    return isRecent ? failures.since : 0;
  }

  /** Writes the changes that were held back, unless their doubt is new in this pass. */
  async settle(feed: ChangeFeed): Promise<void> {
    const { job, pass } = this.parts;
    for await (const [digest, { key, json, page }] of NOTES.heldItem.readAll(job)) {
      const notes = NOTES.heldItem.write(new Map(), undefined, digest);
      const source = await NOTES.source.read(job, page);
      if (source?.pass !== pass.number || this.since(source) === pass.number) {
        await feed.commitPaced(notes);
        continue;
      }
      const before = (await NOTES.item.read(job, digest))?.json;
      NOTES.item.write(notes, { key, json }, digest);
      await feed.commitPaced(notes, { change: "changed", key, item: json, before });
    }
    await feed.commit(new Map());
  }
}
