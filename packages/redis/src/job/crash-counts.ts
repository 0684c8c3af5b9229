import { type Job, type Lease, NOTES } from "@crawl/engine/plugin";
import type { Queues } from "./queues.js";

/** What a dead worker had under way goes back to the front of its queue, well within this many. */
const MOST_WATCHED = 500;

/** Each mark costs a round trip, so only the first requests of a dead worker's domain get one. */
export function crashCounts(job: () => Job, queues: Queues): Job["crashCounts"] {
  /** The leases that are watched, with what their notes say. */
  const marks = new WeakMap<Lease, number>();
  return {
    isInstant: false,

    crashesOf(lease) {
      const domain = queues.domainOf(lease);
      if (!domain?.wasOrphaned || domain.watched++ >= MOST_WATCHED) return 0;
      return NOTES.crashes.read(job(), `${lease.id} ${lease.key}`).then((crashes = 0) => {
        marks.set(lease, crashes);
        return crashes;
      });
    },

    mark(lease, crashes) {
      if ((marks.get(lease) ?? crashes) === crashes) return undefined;
      marks.set(lease, crashes);
      const notes = NOTES.crashes.write(
        new Map(),
        crashes || undefined,
        `${lease.id} ${lease.key}`,
      );
      const committed = job().commit({ notes });
      return committed.catch(() => {}); // The run learns of a failure by its own commits.
    },
  };
}
