import { deferred, type Deferred } from "../lib/deferred.js";
import type { Clock } from "../lib/clock.js";

export type Stage = "onStart" | "download" | "middleware" | "callback" | "pipeline" | "output";

/** One request on its way through the crawl, or `onStart`. */
export class Activity {
  url = "";
  stage: Stage = "download";
  sinceMs = 0;
  /** The size of the body that it holds. */
  bytes = 0;
  /** The run was ended because the spider's code for it never returned. */
  hasHung = false;
  /** It has its answer, and waits to learn whether that is a wall's. */
  isHeld = false;

  constructor(readonly all: Activities) {}

  enter(stage: Stage): void {
    this.stage = stage;
    this.sinceMs = this.all.touch();
  }

  async heldUntil(released: Promise<void>): Promise<void> {
    this.isHeld = true;
    await released.finally(() => (this.isHeld = false));
  }
}

/** A file that is on its way to the disk. */
export interface FileProgress {
  readonly url: string;
  readonly sinceMs: number;
  /** What earlier attempts had brought, and what this one has. */
  startBytes: number;
  newBytes: number;
  totalBytes?: number;
}

/** What is under way, for backpressure and for naming whatever is stuck. */
export class Activities {
  readonly current = new Set<Activity>();
  readonly files = new Set<FileProgress>();
  bytes = 0;
  lastChangeMs: number;

  #drained: Deferred | undefined;

  constructor(private readonly clock: Clock) {
    this.lastChangeMs = clock.now();
  }

  begin(stage: Stage): Activity {
    const activity = new Activity(this);
    activity.enter(stage);
    this.current.add(activity);
    return activity;
  }

  hold(activity: Activity, bytes: number): void {
    activity.bytes += bytes;
    this.bytes += bytes;
  }

  end(activity: Activity): void {
    this.current.delete(activity);
    this.bytes -= activity.bytes;
    this.touch();
    if (this.current.size === 0) this.#drained?.resolve();
  }

  /** Records a sign of life, and gives its time. */
  touch(): number {
    return (this.lastChangeMs = this.clock.now());
  }

  /** Resolves when the last of those that are under way has ended. */
  drained(): Promise<void> {
    return (this.#drained = deferred()).promise;
  }
}
