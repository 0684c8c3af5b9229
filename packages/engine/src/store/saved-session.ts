import { type RequestRecord, savedAct, savedHandler } from "@crawl/core/internal";
import type { OutputItem } from "../items/output.js";
import type { Gate } from "../scheduler/gate.js";
import type { Change } from "./commit-log.js";
import type { Entry, Lease } from "./job.js";
import { NOTES, type Notes } from "./notes.js";
import { encodeRecord } from "./record-codec.js";
import type { SavedState } from "./saved-state.js";
import type { Mark, RunParts, Session, Transaction } from "./store.js";

/** The session of a job that outlives its process, wherever it is kept. */
export function savedSession(run: RunParts, gate: Gate, state?: SavedState): Session {
  const { spider, job, pass, commits, output } = run;
  const marking = new Set<HeldTransaction>();
  // Items are written first, and the batch records the output's checkpoint. A resumed run cuts the
  // output back to that checkpoint, so each item appears exactly once.
  commits.beforeWrite.push(async (items, notes) => {
    for (const item of items) {
      const drained = output.write(item);
      if (drained) await drained;
    }
    NOTES.output.write(notes, await output.checkpoint());
  });
  return {
    gate,
    check(request: RequestRecord) {
      const { callback, errback, meta, render } = request;
      if (callback) request.callback = savedHandler(spider, callback);
      if (errback) request.errback = savedHandler(spider, errback);
      if (typeof render === "object" && render.act)
        request.render = { ...render, act: savedAct(spider, render.act) };
      const isPlain =
        typeof request.callback !== "function" && typeof request.errback !== "function";
      if (meta !== undefined || !isPlain) encodeRecord(request);
    },
    begin: (lease) => new HeldTransaction(lease, run, state, marking),
    async hasMark(mark, key) {
      for (const { marks } of marking) if (marks.includes(mark + key)) return true;
      return (await NOTES[mark].read(job, key)) === pass.number;
    },
  };
}

/** Holds a request's results until it commits, so that a crash keeps all of them or none. */
class HeldTransaction implements Transaction {
  readonly marks: string[] = [];
  readonly keys = new Set<string>();
  readonly #added: Entry[] = [];
  readonly #items: OutputItem[] = [];
  readonly #notes: Notes = new Map();
  /** These go with the items, even if the request stays pending. */
  readonly #itemNotes: Notes = new Map();
  readonly #onItemsKept: (() => void)[] = [];
  readonly #onFinished: (() => void)[] = [];
  #isOpen = false;

  constructor(
    private readonly lease: Lease,
    private readonly run: Pick<RunParts, "job" | "pass" | "commits">,
    private readonly state: SavedState | undefined,
    /** Those whose marks or keys may not have reached the job yet. */
    private readonly marking: Set<HeldTransaction>,
  ) {}

  open(): Promise<void> | undefined {
    const enter = (): void => {
      this.#isOpen = true;
      this.state?.enter(this);
    };
    const room = this.run.commits.room();
    if (!room) enter();
    return room?.then(enter);
  }

  /** A unique request need not wait: if this callback runs again, it is dropped as a duplicate. */
  addRequest(entry: Entry): void {
    if (entry.unique) this.run.commits.add(entry);
    else this.#added.push(entry);
  }

  async claimKey(digest: string): Promise<boolean> {
    const { job, pass } = this.run;
    for (const { keys } of this.marking) if (keys.has(digest)) return false;
    this.keys.add(digest);
    this.marking.add(this);
    if (job.claimKey) return job.claimKey(digest, this.lease);
    if ((await NOTES.itemKey.read(job, digest)) === String(pass.number)) return false;
    NOTES.itemKey.write(this.#itemNotes, String(pass.number), digest);
    return true;
  }

  addItem(item: OutputItem | undefined, onKept: () => void): undefined {
    if (item) this.#items.push(item);
    this.#onItemsKept.push(onKept);
  }

  addNotes(write: (notes: Notes) => void): void {
    write(this.#notes);
  }

  addMark(mark: Mark, key: string): void {
    this.marks.push(mark + key);
    this.marking.add(this);
    NOTES[mark].write(this.#notes, this.run.pass.number, key);
  }

  whenKept(count: () => void): void {
    this.#onFinished.push(count);
  }

  commit(): Promise<void> {
    const change = { finished: this.lease, added: this.#added, notes: this.#notes };
    return this.#commit(change, [...this.#onFinished, ...this.#onItemsKept]);
  }

  commitPending(): Promise<void> {
    return this.#commit({ updated: this.lease }, this.#onItemsKept);
  }

  close(): void {
    this.marking.delete(this);
    if (this.#isOpen) this.state?.abandon(this);
  }

  #commit(change: Change, counts: (() => void)[]): Promise<void> {
    const commit = (): Promise<void> => {
      // The worker that has the lease now will handle the request again.
      if (this.run.job.holds(this.lease) === false) return this.run.commits.commit();
      for (const count of counts) count();
      void this.run.commits.commit({ items: this.#items, notes: this.#itemNotes });
      return this.run.commits.commit(change);
    };
    if (!this.#isOpen || !this.state) return commit();
    this.#isOpen = false;
    return this.state.leave(this, commit);
  }
}
