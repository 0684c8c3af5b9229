import type { Answer } from "@crawl/core";

/**
 * Latencies, averaged as logarithms so that one slow page counts for little. Our own lag hides when
 * an answer really came, so each has a least and a most that it can have been.
 */
export class Latencies {
  count = 0;
  least = 0;
  most = 0;
}

/** Added to every latency, so that a few milliseconds more on a near host count for little. */
const PADDING_MS = 5;

/** A site's robots.txt is a static file, and says nothing about how long its pages take. */
export function isRobotsFile({ url }: Answer): boolean {
  return url.endsWith("/robots.txt");
}

export function logOf(latencyMs: number): number {
  return Math.log(Math.max(0, latencyMs) + PADDING_MS);
}

export function latencyOf(log: number): number {
  return Math.max(0, Math.exp(log) - PADDING_MS);
}

export function addLatency(means: Latencies, { latencyMs, ownLagMs }: Answer): void {
  means.count++;
  means.least += (logOf(latencyMs - ownLagMs) - means.least) / means.count;
  means.most += (logOf(latencyMs) - means.most) / means.count;
}
