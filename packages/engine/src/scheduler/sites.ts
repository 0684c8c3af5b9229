import type { Tallies } from "./tallies.js";
import type { ThrottleStack } from "../throttles/throttle-stack.js";
import type { Clock } from "../lib/clock.js";
import { Domain, Origin } from "./domain.js";

interface Parts {
  clock: Clock;
  tallies: Tallies;
  keyOf: (origin: string) => string;
  throttlesFor: (domain: string) => ThrottleStack;
  /** Whether a domain's tally must outlive it, as when its pages are capped. */
  keepsTally: (domain: string) => boolean;
}

const FIRST_SWEEP_AT = 5000;

/** The origins and domains in use. Idle ones are forgotten, so that broad crawls stay small. */
export class Sites {
  readonly origins = new Map<string, Origin>();
  readonly domains = new Map<string, Domain>();
  #sweepAt = FIRST_SWEEP_AT;

  constructor(private readonly parts: Parts) {}

  origin(name: string): Origin {
    let origin = this.origins.get(name);
    if (!origin) {
      if (this.origins.size >= this.#sweepAt) this.#sweep();
      // A name that is a slice of a longer string would keep all of it alive.
      const ownName = Buffer.from(name).toString();
      this.origins.set(ownName, (origin = new Origin(ownName, this.domainOf(ownName))));
    }
    origin.isRecent = true;
    return origin;
  }

  /** The domain that an origin belongs to under the settings now in force. */
  domainOf(origin: string): Domain {
    const { keyOf, throttlesFor, tallies } = this.parts;
    const key = keyOf(origin);
    let domain = this.domains.get(key);
    if (!domain)
      this.domains.set(key, (domain = new Domain(key, throttlesFor(key), tallies.of(key))));
    return domain;
  }

  #sweep(): void {
    const { clock, tallies, keepsTally } = this.parts;
    const nowMs = clock.now();
    const inUse = new Set<Domain>();
    let lasting = 0;
    for (const origin of this.origins.values()) {
      const isIdle = this.#isIdle(origin, nowMs);
      if (isIdle && !origin.isRecent) {
        this.origins.delete(origin.name);
        origin.domain.answered.delete(origin.name);
        continue;
      }
      if (!isIdle) lasting++;
      origin.isRecent = false;
      inUse.add(origin.domain);
    }
    for (const domain of this.domains.values()) {
      if (inUse.has(domain) || domain.isBusy) continue;
      if (domain.throttles.forgettableAt(nowMs) <= nowMs) this.domains.delete(domain.key);
    }
    tallies.prune((key) => this.domains.has(key) || keepsTally(key));
    this.#sweepAt = this.origins.size + Math.max(FIRST_SWEEP_AT, lasting);
  }

  #isIdle({ hasWork, locks, parked, domain }: Origin, nowMs: number): boolean {
    return !hasWork && locks === 0 && !parked && !domain.isBusy && !domain.holdOnPermits(nowMs);
  }
}
