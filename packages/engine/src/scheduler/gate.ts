import type { Domain, Origin } from "./domain.js";
import type { Permit } from "./permit.js";
import type { Scheduler, Turn } from "./scheduler.js";

/** The one way onto the wire: the scheduler's permits, and whatever a store adds to them. */
export interface Gate {
  /** Loads what is saved about the domain into its throttles. A promise if that takes time. */
  load(domain: Domain): Promise<void> | undefined;
  /** Waits until one request may be sent to the domain, at that one of its origins. */
  permit(domain: Domain, turn?: Turn, origin?: Origin): Promise<Permit>;
  /** The domain's throttles or tally have changed. */
  changed(domain: Domain): void;
}

/** A gate with nothing to load or to save. */
export function plainGate(scheduler: Scheduler): Gate {
  return {
    load: () => undefined,
    permit: (domain, turn) => scheduler.permit(domain, turn),
    changed: () => {},
  };
}
