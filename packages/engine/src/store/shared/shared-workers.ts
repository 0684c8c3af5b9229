import { Cap } from "../../lib/cap.js";
import type { Totals } from "../../stats/evidence.js";
import { describeDuration } from "../../throttles/wording.js";
import { NOTES, type StartsNote } from "../notes.js";
import { requeueFailures } from "../pass.js";
import type { RunParts } from "../run-parts.js";
import type { Workers } from "../store.js";
import type { JobServer } from "./shared-store.js";
import { totalsOf } from "./summary.js";

/** A worker takes on more domains than this only while it has slots to spare. */
const DOMAINS_AT_LEAST = 1000;

/** This run's part among the workers of a shared job: in the start requests, the stats and the end. */
export class SharedWorkers implements Workers {
  #run!: RunParts;
  #readStarts: ((isReader: () => boolean) => void) | undefined;
  /** The name under which this worker was last made the reader of the start requests. */
  #readerName: string | undefined;
  #itemCap: Cap | undefined;
  #isStuck = false;
  #hasSaidStuck = false;
  #areAllStuck = false;
  #longestLeaseMs: number;

  constructor(private readonly server: JobServer) {
    this.#longestLeaseMs = server.worker.leaseMs;
  }

  attach(run: RunParts): void {
    const { stats, clock, commits, pass } = (this.#run = run);
    const [name, startedAtMs] = [NOTES.workerStats.name + this.server.worker.name, clock.now()];
    commits.takeNotes((notes) => {
      notes.set(name, `{"startedAtMs":${startedAtMs},"stats":${stats.save()}}`);
      const { startsRead: read, areStartsDone: isDone } = pass;
      if (this.#isReader) NOTES.starts.write(notes, { reader: this.#readerName!, read, isDone });
    });
  }

  join(readStarts: (isReader: () => boolean) => void): void {
    this.#readStarts = readStarts;
    this.server.worker.syncSoon();
  }

  agreesToStall(): boolean {
    this.#isStuck = true;
    // Probes that come more often than the heartbeat would leave no quiet sync to say so in.
    if (!this.#hasSaidStuck) this.server.worker.syncSoon();
    return this.#areAllStuck;
  }

  cap(name: string, limit: number): Cap {
    const cap =
      limit < Infinity ? this.server.cap(name, limit, this.#run.ending.signal) : undefined;
    if (name === "maxItems") this.#itemCap = cap;
    return cap ?? new Cap(limit);
  }

  async sumUp(own: Totals): Promise<Totals> {
    // If the server is gone, the run has failed already and has said so.
    const summary = await this.server.summarize().catch(() => undefined);
    return summary ? totalsOf(summary) : own;
  }

  /** What to tell the job in each sync. */
  state(domainsHeld: number): { isOpen: boolean; wantsMore: boolean; isBusy: boolean } {
    const { scheduler, settings, ending, activities, pass } = this.#run;
    const isOpen = this.#readStarts !== undefined && !ending.isOver;
    const hasSlots = scheduler.crawl.inFlight < settings.concurrentRequests;
    const wantsMore = isOpen && (domainsHeld < DOMAINS_AT_LEAST || hasSlots);
    const isReading = this.#isReader && !pass.areStartsDone;
    const isBusy = !this.#isStuck && (isReading || domainsHeld + activities.current.size > 0);
    // `agreesToStall` is called again after each sync, for as long as this worker is stuck.
    [this.#hasSaidStuck, this.#isStuck] = [this.#isStuck, false];
    return { isOpen, wantsMore, isBusy };
  }

  /** Takes in the job's reply. It has no `starts` once another round has begun. */
  afterSync({ starts, othersBusy }: { starts?: StartsNote; othersBusy: number }): void {
    const { pass, ending, scheduler, log } = this.#run;
    const { name, leaseMs } = this.server.worker;
    this.#areAllStuck = this.#hasSaidStuck && othersBusy === 0;
    if (!starts || !this.#isReader) {
      pass.startsRead = starts?.read ?? 0;
      pass.areStartsDone = starts?.isDone ?? true;
      if (starts?.reader === name) this.#beginReading(name);
    }
    // Under maxPages, what is under way may finish. Under this cap, it could give no item.
    if (this.#itemCap?.isSpent && !ending.isOver) ending.abort("maxItems");
    if (leaseMs > this.#longestLeaseMs) {
      this.#longestLeaseMs = leaseMs;
      log.warn(
        `Something, such as a callback, keeps blocking the event loop. This worker's lease is now ${describeDuration(leaseMs)}, ` +
          "so a takeover would take that long. Move long computations to a worker thread.",
      );
    }
    scheduler.wake();
  }

  onExpired(): void {
    // The last start requests may not have reached the job.
    this.#run.pass.areStartsDone = false;
    this.#run.log.warn(
      "This worker was out of touch for too long, and its work has gone to the others. It joins again.",
    );
  }

  onFailure(error: unknown): void {
    this.#run.ending.fail(error);
  }

  get #isReader(): boolean {
    return this.#readerName === this.server.worker.name;
  }

  #beginReading(name: string): void {
    const { pass, ending } = this.#run;
    this.#readerName = name;
    if (pass.isRetrying) requeueFailures(this.#run, pass).catch((error) => ending.fail(error));
    else this.#readStarts!(() => name === this.server.worker.name);
  }
}
