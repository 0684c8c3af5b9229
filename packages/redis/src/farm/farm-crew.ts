import {
  Cap,
  type RunParts,
  type Workers,
  describeDuration,
  type Pass,
  requeueFailures,
  type Totals,
} from "@crawl/engine/internal";
import {
  type Message,
  type Reply,
  type StartsProgress,
  SURVEY,
  type Survey,
} from "../job/protocol.js";
import { type RedisJob, STARTS_NOTE } from "../job/redis-job.js";
import type { Party, Session } from "../job/session.js";
import { totalsOf } from "./job-stats.js";
import { SharedAllowance } from "./shared-allowance.js";

/** A worker takes on more domains than this only while it has slots to spare. */
const DOMAINS_AT_LEAST = 1000;

/** This worker among the others: its part in the start requests, the stats and the end. */
export class FarmCrew implements Workers, Party {
  readonly #session: Session;
  readonly #job: RedisJob;
  readonly #pass: Pass;
  #run: RunParts | undefined;
  #readStarts: ((isReader: () => boolean) => void) | undefined;
  /** The name under which this worker was last made the reader. */
  #readerName: string | undefined;
  #isStuck = false;
  /** The job knew that this worker was stuck, and that no other was getting on. */
  #areAllStuck = false;
  #saidStuck = false;
  #longestLeaseMs: number;

  constructor(session: Session, job: RedisJob, pass: Pass) {
    this.#session = session;
    this.#job = job;
    this.#pass = pass;
    this.#longestLeaseMs = session.lease.ms;
  }

  attach(run: RunParts): void {
    this.#run = run;
    this.#session.parties.push(this);
    const { stats, clock, commits } = run;
    const [name, startedAtMs] = [`stats/${this.#session.worker}`, clock.now()];
    commits.takeNotes((notes) => {
      notes.set(name, `{"startedAtMs":${startedAtMs},"stats":${stats.save()}}`);
      if (!this.#isReader) return;
      const { startsRead: read, areStartsDone: isDone } = this.#pass;
      const starts: StartsProgress = { reader: this.#readerName!, read, isDone };
      notes.set(STARTS_NOTE, JSON.stringify(starts));
    });
  }

  join(readStarts: (isReader: () => boolean) => void): void {
    this.#readStarts = readStarts;
    this.#session.soon();
  }

  agreesToStall(): boolean {
    this.#isStuck = true;
    return this.#areAllStuck;
  }

  cap(name: string, limit: number): Cap {
    if (limit === Infinity) return new Cap(limit);
    const allowance = new SharedAllowance(name, limit, this.#session, this.#run!.ending);
    this.#session.parties.push(allowance);
    return allowance;
  }

  async sumUp(own: Totals): Promise<Totals> {
    const { link, prefix } = this.#session;
    // If the server is gone, the run has failed already and has said so.
    const survey = await link.run<Survey>(SURVEY, prefix, {}).catch(() => undefined);
    return survey?.job.id ? totalsOf(survey) : own;
  }

  speak(message: Message): void {
    const { scheduler, settings, ending, activities } = this.#run!;
    const { size } = this.#job.holdings;
    message.isOpen = this.#readStarts !== undefined && !ending.isOver;
    const hasSlots = scheduler.crawl.inFlight < settings.concurrentRequests;
    message.wantsMore = message.isOpen && (size < DOMAINS_AT_LEAST || hasSlots);
    const isReading = this.#isReader && !this.#pass.areStartsDone;
    message.isBusy = !this.#isStuck && (isReading || size + activities.current.size > 0);
    // The engine says it again after each sync, for as long as it is true.
    [this.#saidStuck, this.#isStuck] = [this.#isStuck, false];
  }

  hear({ starts, othersBusy }: Reply): void {
    this.#areAllStuck = this.#saidStuck && othersBusy === 0;
    if (!starts || !this.#isReader) {
      this.#pass.startsRead = starts?.read ?? 0;
      this.#pass.areStartsDone = starts?.isDone ?? true;
      if (starts?.reader === this.#session.worker) this.#beginReading();
    }
    this.#warnOfLongerLease();
    this.#run!.scheduler.wake();
  }

  onLapse(): void {
    // The job may not have heard of the last of them.
    this.#pass.areStartsDone = false;
    this.#run!.log.warn(
      "This worker was out of touch for too long, and its work has gone to the others. It joins again.",
    );
  }

  onFailure(error: unknown): void {
    this.#run!.ending.fail(error);
  }

  get #isReader(): boolean {
    return this.#readerName === this.#session.worker;
  }

  #warnOfLongerLease(): void {
    const { ms } = this.#session.lease;
    if (ms <= this.#longestLeaseMs) return;
    this.#longestLeaseMs = ms;
    this.#run!.log.warn(
      `Something, such as a callback, keeps blocking the event loop. This worker's lease is now ${describeDuration(ms)}, ` +
        "so a takeover would take that long. Move long computations to a worker thread.",
    );
  }

  #beginReading(): void {
    const run = this.#run!;
    const name = (this.#readerName = this.#session.worker);
    if (!this.#pass.isRetrying) return this.#readStarts!(() => name === this.#session.worker);
    requeueFailures(run, this.#pass).catch((error) => run.ending.fail(error));
  }
}
