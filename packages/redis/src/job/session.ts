import { randomBytes } from "node:crypto";
import { hostname } from "node:os";
import { deferred } from "@crawl/engine/internal";
import type { Link } from "../server/link.js";
import { LeaseLength } from "./lease-length.js";
import { type JobFields, LEAVE, Message, type Reply, SYNC } from "./protocol.js";

/** A part of a worker that has something to say in each sync, or to learn from it. */
export interface Party {
  speak?(message: Message): void;
  /** `askedAtMs` is by `performance.now()`. */
  hear?(reply: Reply, askedAtMs: number): void;
  /** The job has taken back all that the worker held, and has ignored its last message. */
  onLapse?(): void;
  /** There will be no more syncs. */
  onFailure?(error: unknown): void;
}

export const LEASE_MS = 10_000;
const HEARTBEATS_PER_LEASE = 10;
/** The rest of a lease is the margin for a send that is still connecting. */
const TRUSTED_SHARE = 0.7;

/** A worker's lease on all that it holds, and the syncs, one at a time, that keep it. */
export class Session {
  /** A worker whose lease has lapsed comes back under a new name. */
  worker = newName();
  lapses = 0;
  readonly lease: LeaseLength;
  /** They speak and hear in this order. */
  readonly parties: Party[] = [];

  readonly #job: JobFields;
  #formerly: string | undefined;
  #step = 0;
  /** How many syncs have begun, and the number of the last that the job accepted. */
  #begun = 0;
  #heard = 0;
  #renewedAt = { monotonicMs: -Infinity, wallMs: -Infinity };
  /** The link's count of outages at the last renewal. */
  #outages = 0;
  #next = deferred();
  #heartbeat: NodeJS.Timeout | undefined;
  #isDue = false;
  #syncing: Promise<void> | undefined;
  #failure: { error: unknown } | undefined;

  constructor(
    readonly link: Link,
    readonly prefix: string,
    job: JobFields,
    leaseMs: number,
  ) {
    this.lease = new LeaseLength(leaseMs);
    this.#job = job;
    this.#listen();
  }

  /** The lease is surely still running. Only the wall clock counts a machine's sleep. */
  get isTrusted(): boolean {
    const { monotonicMs, wallMs } = this.#renewedAt;
    const ageMs = Math.max(performance.now() - monotonicMs, Date.now() - wallMs);
    return ageMs < this.lease.usualMs * TRUSTED_SHARE;
  }

  /** It may send. A server that has been away may have lost writes, and only a sync can tell. */
  get isInTouch(): boolean {
    return this.isTrusted && this.link.outages === this.#outages;
  }

  /** Has a sync begin soon, and after any that is under way. */
  soon(): void {
    if (this.#isDue || this.#failure) return;
    this.#isDue = true;
    this.#syncing ??= this.#syncWhileDue();
  }

  /** Resolves when a sync next ends. */
  async next(): Promise<void> {
    if (!this.#failure) await this.#next.promise;
    if (this.#failure) throw this.#failure.error;
  }

  /** Resolves once the job has heard all that there is to say now. */
  async sync(): Promise<void> {
    const begun = this.#begun;
    this.soon();
    do await this.next();
    while (this.#heard <= begun);
  }

  async leave(): Promise<void> {
    await this.sync();
    this.#failure = { error: new Error("This worker has left its job.") };
    clearTimeout(this.#heartbeat);
    await this.#syncing;
    this.#announce();
    await this.link.run(LEAVE, this.prefix, { jobId: this.#job.id, worker: this.worker });
  }

  async #syncWhileDue(): Promise<void> {
    try {
      while (this.#isDue && !this.#failure) {
        // Whatever else happens in this turn of the event loop goes in the same message.
        await new Promise(setImmediate);
        await this.#exchange();
        this.#announce();
      }
    } catch (error) {
      this.#failure = { error };
      for (const party of this.parties) party.onFailure?.(error);
      this.#announce();
    }
    this.#syncing = undefined;
    if (this.#failure) return;
    this.#heartbeat = setTimeout(() => this.soon(), this.lease.usualMs / HEARTBEATS_PER_LEASE);
  }

  async #exchange(): Promise<void> {
    clearTimeout(this.#heartbeat);
    this.#begun++;
    this.lease.review();
    const message = new Message();
    for (const party of this.parties) party.speak?.(message);
    this.#isDue = false;
    const askedAt = { monotonicMs: performance.now(), wallMs: Date.now() };
    const envelope = {
      jobId: this.#job.id,
      round: Number(this.#job.round),
      worker: this.worker,
      formerly: this.#formerly,
      step: ++this.#step,
      leaseMs: this.lease.ms,
      usualLeaseMs: this.lease.usualMs,
    };
    const reply = await this.link.run<Reply | { status: "lapsed" | "gone" }>(
      SYNC,
      this.prefix,
      Object.assign(message, envelope),
    );
    if (reply.status !== "ok") return reply.status === "lapsed" ? this.#lapse() : this.#mourn();
    this.#heard = this.#begun;
    this.#formerly = undefined;
    this.#renewedAt = askedAt;
    this.#outages = this.link.outages;
    for (const party of this.parties) party.hear?.(reply, askedAt.monotonicMs);
    if (!this.isTrusted) this.soon();
  }

  #lapse(): void {
    this.#formerly ??= this.worker;
    this.worker = newName();
    this.lapses++;
    this.#step = 0;
    this.#renewedAt = { monotonicMs: -Infinity, wallMs: -Infinity };
    for (const party of this.parties) party.onLapse?.();
    this.#listen();
    this.soon();
  }

  #mourn(): never {
    throw new Error(
      `The job is no longer on ${this.link.label}: it was removed, or the server restarted without ` +
        "its data. Run it again to start afresh, and set appendonly yes to outlast a restart.",
    );
  }

  #announce(): void {
    this.#next.resolve();
    this.#next = deferred();
  }

  #listen(): void {
    this.link.listen(`${this.prefix}nudge:${this.worker}`, () => this.soon());
  }
}

function newName(): string {
  return `${hostname()}/${process.pid}/${randomBytes(4).toString("hex")}`;
}
