interface Span {
  startMs: number;
  endMs?: number;
}

/** The shortest time between two arrivals. Visits are in order of arrival, here and below. */
export function smallestGap(visits: readonly Span[]): number {
  return shortestSpan(visits, 2);
}

/** The shortest time in which this many requests arrived. */
export function shortestSpan(visits: readonly Span[], count: number): number {
  let shortestMs = Infinity;
  for (let last = count - 1; last < visits.length; last++) {
    shortestMs = Math.min(shortestMs, visits[last]!.startMs - visits[last - count + 1]!.startMs);
  }
  return shortestMs;
}

/** The most requests that were unanswered at one time. */
export function peakInFlight(visits: readonly Span[]): number {
  let open: Span[] = [];
  let peak = 0;
  for (const visit of visits) {
    open = [...open.filter(({ endMs = Infinity }) => endMs > visit.startMs), visit];
    peak = Math.max(peak, open.length);
  }
  return peak;
}
