import { setTimeout as sleep } from "node:timers/promises";
import type { Call } from "../fetch/call.js";
import { tryLock } from "../items/files/file-lock.js";
import { deferred, type Deferred } from "../lib/deferred.js";
import type { Uses } from "../store/run-parts.js";

const LOCK_POLL_MS = 100;

/** Makes requests for one file wait for each other, in this process and in any other on the machine. */
export class FileLocks {
  readonly #lines = new Map<string, { inside: number; waiting: Deferred[] }>();

  constructor(private readonly parts: Uses<"scheduler">) {}

  /** Runs the work once fewer than `room` others of this name are running. */
  async inLine<Result>(
    name: string,
    room: number,
    call: Call,
    work: () => Promise<Result>,
  ): Promise<Result> {
    const line = this.#lines.get(name) ?? { inside: 0, waiting: [] };
    this.#lines.set(name, line);
    if (line.inside < room) line.inside++;
    else {
      const place = deferred();
      line.waiting.push(place);
      call.turn?.end(); // Those ahead may need the slot.
      await this.parts.scheduler.waitFor(place);
    }
    try {
      return await work();
    } finally {
      const next = line.waiting.shift();
      if (next) next.resolve();
      else if (--line.inside === 0) this.#lines.delete(name);
    }
  }

  /** Runs the work while no other process has this name. */
  async alone<Result>(name: string, call: Call, work: () => Promise<Result>): Promise<Result> {
    let release;
    while (!(release = await tryLock(name))) {
      call.turn?.end();
      const later = deferred();
      void sleep(LOCK_POLL_MS).then(() => later.resolve());
      await this.parts.scheduler.waitFor(later);
    }
    return work().finally(release);
  }
}
