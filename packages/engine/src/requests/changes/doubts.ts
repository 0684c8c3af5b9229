import { type ItemNote, NOTES, type SourceNote } from "../../store/notes.js";
import type { Uses } from "../../store/run-parts.js";
import { isPartOf } from "./compare.js";

type Parts = Uses<"settings" | "clock" | "job" | "pass">;

/** Fewer pages than this may well lose something on one night. */
const LEAST_PAGES_FOR_OUTAGE = 3;

/**
 * A spider that catches a failed fetch gives an item without some part, or no item. That is our
 * failure, and no change of the site's.
 */
export class Doubts {
  #isOutage: Promise<boolean> | undefined;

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

  /** Whether a page's failed fetches may be all that has changed its item. */
  async mayExplain(page: string, item: ItemNote, last: ItemNote): Promise<boolean> {
    const { job, pass } = this.parts;
    const source = await NOTES.source.read(job, page);
    if (source?.pass !== pass.number) return true;
    const since = this.since(source);
    if (since === pass.number) return true;
    // A failure that lasts must not hide a new price, so from its second pass only a gap is doubted.
    if (!isPartOf(JSON.parse(item.json), JSON.parse(last.json))) return false;
    return since > 0 || (!!source.hasGoneFetch && (await (this.#isOutage ??= this.#areMostGone())));
  }

  /** If a fetch answers 404 on most pages, it is an API that is missing, and not what each page asks of it. */
  async #areMostGone(): Promise<boolean> {
    const { job, pass } = this.parts;
    let [pages, gone] = [0, 0];
    for await (const [, source] of NOTES.source.readAll(job)) {
      if (source.pass !== pass.number || source.state !== "read") continue;
      pages++;
      if (source.hasGoneFetch) gone++;
    }
    return gone >= LEAST_PAGES_FOR_OUTAGE && gone > pages / 2;
  }
}
