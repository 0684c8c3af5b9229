/** What has happened on one domain, as plain JSON. */
export interface Tally {
  requests: number;
  pages: number;
  items: number;
  refusals: number;
  peakConcurrency: number;
  minGapMs: number | null;
  /** For how long each limit held back requests that were waiting. */
  heldMs: Record<string, number>;
  delayMs: number;
  delaySetBy: string | null;
}

const BUSIEST = 1000;

/** The tallies of the domains in use, and of the busiest of the others. */
export class Tallies {
  readonly #byDomain = new Map<string, Tally>();
  /** Told of each tally that is dropped. */
  onDrop: ((domain: string) => void) | undefined;

  of(domain: string): Tally {
    let tally = this.#byDomain.get(domain);
    if (!tally) this.#byDomain.set(domain, (tally = emptyTally()));
    return tally;
  }

  busiest(): [domain: string, tally: Tally][] {
    return [...this.#byDomain].sort(([, a], [, b]) => b.requests - a.requests).slice(0, BUSIEST);
  }

  prune(isNeeded: (domain: string) => boolean): void {
    const busiest = new Map(this.busiest());
    for (const domain of this.#byDomain.keys()) {
      if (busiest.has(domain) || isNeeded(domain)) continue;
      this.#byDomain.delete(domain);
      this.onDrop?.(domain);
    }
  }
}

export function emptyTally(): Tally {
  return {
    requests: 0,
    pages: 0,
    items: 0,
    refusals: 0,
    peakConcurrency: 0,
    minGapMs: null,
    heldMs: {},
    delayMs: 0,
    delaySetBy: null,
  };
}
