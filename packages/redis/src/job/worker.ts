import { randomBytes } from "node:crypto";
import { hostname } from "node:os";
import type { JobSummary } from "@crawl/engine/plugin";
import type { Connection } from "../server/connection.js";
import { LeaseLength } from "./lease-length.js";
import { LEAVE, Message, type Reply, SYNC } from "./protocol.js";

/** A part of a worker that adds to each message, or reads each reply. */
export interface SyncListener {
  beforeSync?(message: Message): void;
  /** `askedAtMs` is by `performance.now()`. */
  afterSync?(reply: Reply, askedAtMs: number): void;
  /** The job has taken back all that the worker held, and has ignored its last message. */
  onExpired?(): void;
  /** There will be no more syncs. */
  onFailure?(error: unknown): void;
}

/** A dead worker's domains stand idle for this long. */
export const LEASE_MS = 10_000;
/** An idle worker then syncs once a second, which is how it learns of work if no wake-up comes. */
const HEARTBEATS_PER_LEASE = 10;
/** The rest of a lease is the margin for a send that is still connecting. */
const TRUSTED_SHARE = 0.7;

/** This process in a job: its lease on all that it holds, and the syncs, one at a time, that renew it. */
export class Worker {
  /** A worker whose lease has expired comes back under a new name. */
  name = "";
  expiries = 0;
  /** They are called in this order. */
  readonly listeners: SyncListener[] = [];
  /** The next message, which anybody may add to, and the one that awaits its reply. */
  draft = new Message();
  sent: Message | undefined;

  readonly #lease: LeaseLength;
  #formerName: string | undefined;
  #step = 0;
  /** When the lease was last renewed, and the connection's count of outages then. */
  #renewal: { monotonicMs: number; wallMs: number; outages: number } | undefined;
  #heartbeat: NodeJS.Timeout | undefined;
  #isDue = false;
  #isOver = false;
  #syncing: Promise<void> | undefined;

  constructor(
    readonly connection: Connection,
    readonly job: JobSummary["job"],
    leaseMs: number,
  ) {
    this.#lease = new LeaseLength(leaseMs);
    this.#takeName();
  }

  get leaseMs(): number {
    return this.#lease.ms;
  }

  /** The lease is surely still running. Only the wall clock counts a machine's sleep. */
  get isTrusted(): boolean {
    if (!this.#renewal) return false;
    const { monotonicMs, wallMs } = this.#renewal;
    const ageMs = Math.max(performance.now() - monotonicMs, Date.now() - wallMs);
    return ageMs < this.#lease.usualMs * TRUSTED_SHARE;
  }

  /** It may send. A server that has been away may have lost writes, and only a sync can tell. */
  get isInTouch(): boolean {
    return this.isTrusted && this.connection.outages === this.#renewal!.outages;
  }

  /** Has a sync begin soon, and after any that is under way. */
  syncSoon(): void {
    if (this.#isDue || this.#isOver) return;
    this.#isDue = true;
    this.#syncing ??= this.#syncWhileDue();
  }

  /** Sends the draft soon. Gives its reply, or nothing if the lease has expired. */
  sync(): Promise<Reply | undefined> {
    this.syncSoon();
    return this.draft.reply.promise;
  }

  async leave(): Promise<void> {
    while (!(await this.sync()));
    this.#isOver = true;
    clearTimeout(this.#heartbeat);
    await this.#syncing;
    this.draft.reply.reject(new Error("This worker has left its job."));
    await this.connection.run(LEAVE, { jobId: this.job.id, worker: this.name });
  }

  async #syncWhileDue(): Promise<void> {
    try {
      while (this.#isDue && !this.#isOver) {
        // Whatever else happens in this turn of the event loop goes in the same message.
        await new Promise(setImmediate);
        await this.#exchange();
      }
    } catch (error) {
      this.#isOver = true;
      for (const listener of this.listeners) listener.onFailure?.(error);
      for (const message of [this.sent, this.draft]) message?.reply.reject(error);
    }
    this.#syncing = undefined;
    if (this.#isOver) return;
    this.#heartbeat = setTimeout(() => this.syncSoon(), this.#lease.usualMs / HEARTBEATS_PER_LEASE);
  }

  async #exchange(): Promise<void> {
    clearTimeout(this.#heartbeat);
    this.#lease.review();
    for (const listener of this.listeners) listener.beforeSync?.(this.draft);
    const message = (this.sent = this.draft);
    this.draft = new Message();
    this.#isDue = false;
    const askedAt = { monotonicMs: performance.now(), wallMs: Date.now() };
    Object.assign(message, {
      jobId: this.job.id,
      round: this.job.round,
      worker: this.name,
      formerName: this.#formerName,
      step: ++this.#step,
      leaseMs: this.#lease.ms,
      usualLeaseMs: this.#lease.usualMs,
    });
    const reply = await this.connection.run<Reply>(SYNC, message);
    if (reply.status === "gone") {
      throw new Error(
        `The job is no longer on ${this.connection.label}: it was removed, or the server restarted without ` +
          "its data. Run it again to start afresh, and set appendonly yes to outlast a restart.",
      );
    }
    if (reply.status === "expired") this.#rejoin();
    else {
      this.#formerName = undefined;
      this.#renewal = { ...askedAt, outages: this.connection.outages };
      for (const listener of this.listeners) listener.afterSync?.(reply, askedAt.monotonicMs);
    }
    message.reply.resolve(reply.status === "ok" ? reply : undefined);
    this.sent = undefined;
    if (!this.isTrusted) this.syncSoon();
  }

  /** The draft is dropped: another worker will find the same requests and make the same notes. */
  #rejoin(): void {
    this.#formerName ??= this.name;
    this.#takeName();
    this.expiries++;
    this.#step = 0;
    this.#renewal = undefined;
    for (const listener of this.listeners) listener.onExpired?.();
    this.draft.reply.resolve(undefined);
    this.draft = new Message();
  }

  #takeName(): void {
    this.name = `${hostname()}/${process.pid}/${randomBytes(4).toString("hex")}`;
    this.connection.listen(`${this.connection.prefix}nudge:${this.name}`, () => this.syncSoon());
  }
}
