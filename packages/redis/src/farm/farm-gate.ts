import {
  type Context,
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
  readonly #context: Context;
  readonly #parts: FarmGateParts;

  constructor(context: Context, parts: FarmGateParts) {
    this.#context = context;
    this.#parts = parts;
  }

  /** What is known of a domain comes with its grant, so there is never anything to wait for. */
  knows(domain: Domain): boolean {
    this.#parts.memory.adopt(domain);
    return true;
  }

  async recall(): Promise<void> {}

  changed(domain: Domain): void {
    this.#parts.memory.changed(domain);
  }

  async permit(domain: Domain, turn?: Turn): Promise<Permit> {
    const { session, job } = this.#parts;
    const { lapses } = session;
    job.holdings.countWaiting(domain.key, 1);
    try {
      for (;;) {
        // The queue has passed to another worker, and the request follows it.
        if (turn && (session.lapses > lapses || !job.heads.serves(turn.origin.name)))
          throw new Stopped();
        const tenure = job.holdings.active(domain.key);
        if (tenure && this.#maySend(tenure)) {
          const permit = await this.#permitUnder(tenure, domain, turn);
          if (permit) return permit;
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

  /** Nothing, if the tenure or the lease ended during the wait. */
  async #permitUnder(tenure: Tenure, domain: Domain, turn?: Turn): Promise<Permit | undefined> {
    const { inner, session, job, memory } = this.#parts;
    memory.adopt(domain);
    const permit = await inner.permit(domain, turn);
    if (!this.#maySend(tenure)) return void permit.release();
    tenure.permits++;
    tenure.onWire++;
    memory.changed(domain);
    permit.watchers.push({
      onRelease() {
        tenure.onWire--;
        memory.changed(domain);
        job.holdings.review(tenure);
      },
    });
    if (!memory.isBehind(domain, tenure)) return permit;
    try {
      await unlessAborted(session.sync(), this.#context.ending.signal);
    } catch (error) {
      permit.release();
      throw error;
    }
    // A tenure that is leaving in good order waits for this permit.
    const isHeld = job.holdings.of(domain.key) === tenure && session.isTrusted;
    return isHeld ? permit : void permit.release();
  }

  #maySend(tenure: Tenure): boolean {
    const { session } = this.#parts;
    return tenure.leavingSinceMs === undefined && session.isTrusted && session.link.isUp;
  }
}
