import { nextProbeAtMs } from "../fetch/walls/patience.js";
import type { Clock } from "../lib/clock.js";
import type { News, SharedWall } from "./link.js";

/** Beyond this, the oldest wall is left to each crawl to find. */
const MOST_WALLS = 5000;

interface Standing {
  readonly wall: SharedWall;
  /** One crawl would have stalled by then. Those that come later begin afresh. */
  readonly endsAtMs: number;
  failedProbes: number;
  nextProbeAtMs: number;
}

/** The walls that crawls have met. All of them together probe one as often as a single crawl would. */
export class SharedWalls {
  readonly #byOrigin = new Map<string, Standing>();

  constructor(
    private readonly clock: Clock,
    private readonly tellAll: (news: News) => void,
  ) {}

  /** For a crawl that has just joined. */
  news(): News[] {
    return [...this.#byOrigin.values()].map(({ wall }) => ({ type: "wall", wall }));
  }

  raise(wall: SharedWall): void {
    if (this.#byOrigin.has(wall.origin)) return;
    const [oldest] = this.#byOrigin.keys();
    if (this.#byOrigin.size >= MOST_WALLS) this.lift(oldest!);
    const nowMs = this.clock.now();
    const endsAtMs = nowMs + wall.maxWaitMs;
    const standing = { wall, endsAtMs, failedProbes: 0, nextProbeAtMs: nowMs };
    this.#byOrigin.set(wall.origin, standing);
    this.#takeProbe(standing);
    this.tellAll({ type: "wall", wall });
  }

  bookProbe(origin: string): number {
    const nowMs = this.clock.now();
    const standing = this.#byOrigin.get(origin);
    if (standing && nowMs < standing.endsAtMs) return this.#takeProbe(standing) - nowMs;
    this.lift(origin);
    return 0;
  }

  lift(origin: string): void {
    if (this.#byOrigin.delete(origin)) this.tellAll({ type: "lifted", origin });
  }

  /** Gives its time. It counts as failed, for the wall is lifted if it does not. */
  #takeProbe(standing: Standing): number {
    const { wall } = standing;
    const atMs = Math.max(standing.nextProbeAtMs, this.clock.now());
    const failedProbes = standing.failedProbes++;
    standing.nextProbeAtMs = nextProbeAtMs({ answer: wall.answer, failedProbes }, atMs, wall);
    return atMs;
  }
}
