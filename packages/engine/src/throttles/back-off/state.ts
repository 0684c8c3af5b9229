import { NEVER } from "../spacing.js";
import type { RefusedUrl } from "./refused-urls.js";

/** What is known of a site's unstated limit. A closure lasts from a refusal to the next page. */
export class State {
  sentAtMs = NEVER;
  /** The average time between recent sends, and their number since the last cut. */
  pace = { gapMs: 0, sends: 0 };
  served = 0;
  latencyMs = 0;

  /** The gap that was set, or 0. It holds until `heldUntilMs`, and then shrinks. */
  gapMs = 0;
  heldUntilMs = NEVER;
  isClimbing = false;
  /** Even while the gap is held, each page served brings it closer to the easiest. */
  isEasing = false;
  /** It does so only once `served` has reached this. */
  easesFrom = 0;
  /** When the rate was last cut, the pages served at the new rate, and those at the one before. */
  cut = { atMs: NEVER, served: 0, earlier: 0 };
  /**
   * The cuts since the rate was last free, and the troubles and pages since the first. The proven
   * gap is the least that the site has kept up between two cuts. A futile cut came despite it.
   */
  series = { cuts: 0, troubles: 1, served: 0, provenGapMs: 0, isFutile: false };

  /** Recent troubles, less a little for each page served. */
  score = 0;
  /** The refusals that no later request has been served after, and when the last one was sent. */
  streak = 0;
  refusedSendMs = NEVER;
  /** How often a page has followed a single refusal, with nothing done about it. */
  strays = 0;
  /** The site gives the series' share of trouble at any rate. */
  isUsual = false;
  /** `served` at the last failure. A run of them counts once. */
  failedAt = -1;

  /** Whatever was sent before this time belongs to the last burst of refusals. */
  pausedUntilMs = NEVER;
  /** The end of a closure's first pause. What is sent from then on and served ends the closure. */
  resumedAtMs = NEVER;
  /** The bursts of refusals in this closure. */
  bursts = 0;
  /** The pauses of the latest closure, and how much of them was probably longer than needed. */
  closure = { waitedMs: 0, spareMs: 0 };
  /** The wait that last worked, for a site that names none. */
  workingPauseMs = 0;

  refused: RefusedUrl[] = [];
  /** The gap when a refused URL was last served after all, which shows that pace was the cause. */
  warrantedGapMs = 0;
  /** Until this time, refusals are put down to their URLs, and cut no rate. */
  blamesUrlsUntilMs = NEVER;
}
