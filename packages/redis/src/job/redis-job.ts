import {
  encodeRecord,
  type Job,
  type Lease,
  type QueueWatcher,
  type Commit,
} from "@crawl/engine/internal";
import { idOf, scoreOf } from "./head.js";
import { Heads } from "./heads.js";
import { Holdings } from "./holdings.js";
import { readNote, readNotes, shelfOf } from "./notes.js";
import type { Message, Reply } from "./protocol.js";
import type { Party, Session } from "./session.js";
import { SharedTrail } from "./shared-trail.js";

/** The note in which the reader of the start requests tells how far it has come. */
export const STARTS_NOTE = "starts";
/** Each worker's outputs are its own, so the job has no use for their lengths. */
const OUTPUTS_NOTE = "outputs";

interface Unconfirmed {
  step: Commit;
  resolve(queued: boolean[]): void;
  reject(error: unknown): void;
}

/** One worker's view of a shared job. Only `pending` and the notes cover the other workers. */
export class RedisJob implements Job, Party {
  readonly saved = true;
  readonly holdings: Holdings;
  readonly heads: Heads;
  readonly crashCounts: SharedTrail;
  pending = 0;

  readonly #session: Session;
  #unsent: Unconfirmed[] = [];
  #sent: Unconfirmed[] = [];
  #lastCommit: Promise<unknown> = Promise.resolve();
  #failure: { error: unknown } | undefined;

  constructor(session: Session) {
    this.#session = session;
    this.holdings = new Holdings(session);
    this.heads = new Heads(session, this.holdings);
    this.crashCounts = new SharedTrail(this, this.heads);
    session.parties.push(this, this.holdings, this.heads);
  }

  get epoch(): number {
    return this.#session.lapses;
  }

  holds(lease: Lease): boolean | Promise<boolean> {
    if (!this.heads.isOut(lease)) return false;
    if (this.#session.isTrusted) return true;
    // It never rejects, for a caller may not wait. The run hears of a failure by `onFailure`.
    return this.#session.sync().then(
      () => this.holds(lease),
      () => false,
    );
  }

  watch(watcher: QueueWatcher): void {
    this.heads.watch(watcher);
  }

  lease(queue: string): Promise<Lease | undefined> {
    return this.heads.lease(queue);
  }

  release(lease: Lease): void {
    this.heads.release(lease);
  }

  commit(step: Commit): Promise<boolean[]> {
    if (this.#failure) return Promise.reject(this.#failure.error);
    this.#session.soon();
    return (this.#lastCommit = new Promise<boolean[]>((resolve, reject) =>
      this.#unsent.push({ step, resolve, reject }),
    ));
  }

  async readNote(name: string): Promise<string | undefined> {
    if (this.#unsent.concat(this.#sent).some(({ step }) => step.notes?.has(name)))
      await this.#lastCommit;
    return readNote(this.#session, name);
  }

  async *readNotes(prefix: string): AsyncIterable<[name: string, text: string]> {
    await this.#lastCommit;
    yield* readNotes(this.#session, prefix);
  }

  async forgetSeen(): Promise<void> {
    const { link, prefix } = this.#session;
    await link.use((client) => client.unlink(`${prefix}seen`));
  }

  close(): Promise<void> {
    return this.#session.leave();
  }

  speak(message: Message): void {
    [this.#sent, this.#unsent] = [this.#unsent, []];
    for (const { step } of this.#sent) {
      for (const { key, unique, domain, queue, request } of step.added ?? []) {
        const score = scoreOf(request.priority);
        message.added.push([key, unique, domain, queue, score, encodeRecord(request)]);
      }
      for (const lease of step.updated ?? []) {
        if (this.heads.isOut(lease))
          message.updated.push([idOf(lease), encodeRecord(lease.request)]);
      }
      for (const lease of step.finished ?? []) {
        if (this.heads.end(lease)) message.finished.push(idOf(lease));
      }
      for (const [name, text] of step.notes ?? []) {
        if (name === STARTS_NOTE) message.starts = JSON.parse(text!);
        else if (name !== OUTPUTS_NOTE) message.notes.push([shelfOf(name), name, text ?? false]);
      }
    }
  }

  hear({ pending = 0, verdicts = "" }: Reply): void {
    this.pending = pending;
    let at = 0;
    for (const { step, resolve } of this.#sent.splice(0))
      resolve((step.added ?? []).map(() => verdicts[at++] === "1"));
  }

  /** Another worker will find the same requests and make the same notes, so all are dropped. */
  onLapse(): void {
    for (const { step, resolve } of [...this.#sent.splice(0), ...this.#unsent.splice(0)])
      resolve((step.added ?? []).map(() => true));
  }

  onFailure(error: unknown): void {
    this.#failure = { error };
    for (const { reject } of [...this.#sent.splice(0), ...this.#unsent.splice(0)]) reject(error);
  }
}
