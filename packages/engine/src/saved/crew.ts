import type { Allowance, Cap } from "../lib/allowance.js";
import type { Totals } from "../context/evidence.js";

/** The other processes that work on a shared job, as far as a run has to reckon with them. */
export interface Crew {
  /**
   * The spider is open and can take work. One worker at a time reads the start requests:
   * `readStarts` is called whenever that falls to this one, and must stop once it no longer does.
   */
  join(readStarts: (isReader: () => boolean) => void): void;
  /** Tells the others that this worker has waited too long. Is none of them getting on either? */
  agreesToStall(): boolean;
  /** A cap that all the workers draw on together. */
  allowanceFor(cap: Cap): Allowance;
  /** The totals of the whole job. */
  sumUp(own: Totals): Promise<Totals>;
}
