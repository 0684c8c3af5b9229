import {
  type RunParts,
  type Domain,
  type Gate,
  type Permit,
  Stopped,
  type Turn,
} from "@crawl/engine/internal";
import type { Tenure } from "../job/holdings.js";
import type { RedisJob } from "../job/redis-job.js";
import type { Session } from "../job/session.js";
import { unlessAborted } from "../server/unless-aborted.js";
import type { DomainMemory } from "./domain-memory.js";

export interface FarmGateParts {
  inner: Gate;
  session: Session;
  job: RedisJob;
  memory: DomainMemory;
}

/**
 * Lets a request through only while this worker holds its domain. For any other domain, as when
 * `this.fetch` or a redirect of robots.txt leads there, it asks the holder to pass the domain on.
 */
export class FarmGate implements Gate {
  readonly #context: RunParts;
  readonly #parts: FarmGateParts;

  constructor(context: RunParts, parts: FarmGateParts) {
    this.#context = context;
    this.#parts = parts;
  }

  /** What is known of a domain comes with its grant, so there is never anything to wait for. */
  load(domain: Domain): undefined {
    this.#parts.memory.adopt(domain);
  }

  changed(domain: Domain): void {
    this.#parts.memory.changed(domain);
  }

  async permit(domain: Domain, turn?: Turn): Promise<Permit> {
    const { inner, session, job, memory } = this.#parts;
    const { lapses } = session;
    job.holdings.countWaiting(domain.key, 1);
    try {
      for (;;) {
        // The queue has passed to another worker, and the request follows it.
        if (turn && (session.lapses > lapses || !job.heads.serves(turn.origin.name)))
          throw new Stopped();
        const tenure = job.holdings.active(domain.key);
        if (tenure && this.#maySend(tenure)) {
          memory.adopt(domain);
          const permit = await inner.permit(domain, turn);
          if (this.#maySend(tenure)) return await this.#enter(tenure, permit);
          permit.release();
          continue;
        }
        if (tenure) session.soon();
        else {
          turn?.end();
          job.holdings.ask(domain.key);
        }
        await unlessAborted(session.next(), this.#context.ending.signal);
      }
    } finally {
      job.holdings.countWaiting(domain.key, -1);
    }
  }

  async #enter(tenure: Tenure, permit: Permit): Promise<Permit> {
    const { session, job, memory } = this.#parts;
    const { domain } = permit;
    tenure.permits++;
    tenure.onWire++;
    memory.changed(domain);
    permit.watch({
      // A tenure that is leaving in good order waits for this permit.
      revokes: () => job.holdings.of(domain.key) !== tenure || !session.isInTouch,
      onRelease() {
        tenure.onWire--;
        memory.changed(domain);
        job.holdings.review(tenure);
      },
    });
    if (!memory.isBehind(domain, tenure)) return permit;
    await unlessAborted(session.sync(), this.#context.ending.signal).catch((error) => {
      permit.release();
      throw error;
    });
    return permit;
  }

  #maySend(tenure: Tenure): boolean {
    return tenure.leavingSinceMs === undefined && this.#parts.session.isInTouch;
  }
}
