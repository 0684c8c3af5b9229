import { deferred, type Deferred } from "../lib/deferred.js";
import type { Origin } from "../scheduler/domain.js";
import type { Uses } from "../store/run-parts.js";

/** Caps the open pages at `concurrentRequests`. An open page holds no permit, so its requests can go. */
export class OpenPages {
  readonly #line: Deferred[] = [];
  #count = 0;

  constructor(private readonly parts: Uses<"settings" | "scheduler">) {}

  async whenFree<Result>(origin: Origin, work: () => Promise<Result>): Promise<Result> {
    if (this.#hasRoom) this.#count++;
    else await this.#wait(origin);
    try {
      return await work();
    } finally {
      this.#count--;
      for (; this.#hasRoom && this.#line.length > 0; this.#count++) this.#line.shift()!.resolve();
    }
  }

  get #hasRoom(): boolean {
    return this.#count < this.parts.settings.concurrentRequests;
  }

  /** The origin's queue waits too, or its documents would pile up and go stale. */
  async #wait(origin: Origin): Promise<void> {
    const { scheduler } = this.parts;
    const place = deferred();
    this.#line.push(place);
    await scheduler.waitFor(place).finally(scheduler.lock(origin));
  }
}
