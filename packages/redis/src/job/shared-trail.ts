import type { Job, Lease, CrashCounts } from "@crawl/engine/internal";
import type { Heads } from "./heads.js";
import type { Tenure } from "./holdings.js";

/** What a dead worker had under way goes back to the front of its queue, well within this many. */
const MOST_WATCHED = 500;

/**
 * A trail in the job's notes. Each mark costs a round trip, so only the first requests of a domain
 * whose last holder died are marked.
 */
export class SharedTrail implements CrashCounts {
  readonly isInstant = false;

  readonly #job: Job;
  readonly #heads: Heads;
  readonly #watchedCounts = new WeakMap<Tenure, number>();
  /** The leases that are watched, with what their notes say. */
  readonly #marks = new WeakMap<Lease, number>();

  constructor(job: Job, heads: Heads) {
    this.#job = job;
    this.#heads = heads;
  }

  crashesOf(lease: Lease): number | Promise<number> {
    const tenure = this.#heads.tenureOf(lease);
    if (!tenure?.grant.memory.orphaned) return 0;
    const watched = this.#watchedCounts.get(tenure) ?? 0;
    if (watched >= MOST_WATCHED) return 0;
    this.#watchedCounts.set(tenure, watched + 1);
    return this.#job.readNote(noteOf(lease)).then((text = "0") => {
      this.#marks.set(lease, Number(text));
      return Number(text);
    });
  }

  mark(lease: Lease, crashes: number): Promise<unknown> | undefined {
    if ((this.#marks.get(lease) ?? crashes) === crashes) return undefined;
    this.#marks.set(lease, crashes);
    const notes = new Map([[noteOf(lease), crashes > 0 ? String(crashes) : undefined]]);
    return this.#job.commit({ notes }).catch(() => {}); // The run hears of a failure by its own commits.
  }
}

const noteOf = ({ id, key }: Lease): string => `crashes/${id} ${key}`;
