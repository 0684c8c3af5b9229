import type { Domain } from "./domain.js";
import type { Permit } from "./permit.js";
import type { Scheduler, Turn } from "./scheduler.js";

/** The one way onto the wire: the scheduler's permits, and whatever a saved job adds to them. */
export interface Gate {
  /** Whether all that is known about the domain has been loaded into its throttles. */
  knows(domain: Domain): boolean;
  recall(domain: Domain): Promise<void>;
  /** Waits until one request may be sent to the domain. */
  permit(domain: Domain, turn?: Turn): Promise<Permit>;
  /** The domain's throttles or tally have changed. */
  changed(domain: Domain): void;
}

/** The gate of a job that lives in memory, where there is nothing to recall or to save. */
export function plainGate(scheduler: Scheduler): Gate {
  return {
    knows: () => true,
    recall: async () => {},
    permit: (domain, turn) => scheduler.permit(domain, turn),
    changed: () => {},
  };
}
