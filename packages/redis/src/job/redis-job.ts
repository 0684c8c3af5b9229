import { priorityOf } from "@crawl/core/internal";
import { encodeRecord, type Job, NOTES } from "@crawl/engine/plugin";
import { crashCounts } from "./crash-counts.js";
import { DomainLeases } from "./domain-leases.js";
import { noteReader } from "./notes.js";
import { CLAIM } from "./protocol.js";
import { idOf } from "./queue-buffer.js";
import { Queues } from "./queues.js";
import type { Worker } from "./worker.js";

export type RedisJob = Job & { readonly domains: DomainLeases; readonly queues: Queues };

/** One worker's view of a shared job. Only `pending` and the notes cover the other workers. */
export function redisJob(worker: Worker): RedisJob {
  const { connection } = worker;
  const domains = new DomainLeases(worker);
  const queues = new Queues(worker, domains);
  const stored = noteReader(connection);
  let { pending } = worker.job;
  let lastCommit: Promise<unknown> | undefined;
  worker.listeners.push(domains, queues, { afterSync: (reply) => (pending = reply.pending ?? 0) });

  const agreeOn = (name: string, text: string): Promise<string> =>
    connection.run(CLAIM, { name, text, pass: String(worker.job.pass.number) });

  const job: RedisJob = {
    saved: true,
    domains,
    queues,
    crashCounts: crashCounts(() => job, queues),
    get pending() {
      return pending;
    },
    get epoch() {
      return worker.expiries;
    },
    watch: (watcher) => queues.watch(watcher),
    lease: (queue) => queues.lease(queue),
    release: (lease) => queues.release(lease),
    hasSeen: (key) =>
      connection.use((client) => client.sismember(`${connection.prefix}seen`, key)).then(Boolean),
    close: () => worker.leave(),

    agreeOn,

    async claimKey(digest, { id, request }) {
      // The same request may ask again after a takeover.
      const claim = `${id} ${request.itemsDelivered ?? 0}`;
      return (await agreeOn(NOTES.itemKey.name + digest, claim)) === claim;
    },

    holds(lease) {
      if (!queues.domainOf(lease)) return false;
      if (worker.isTrusted) return true;
      // It never rejects, for a caller may not wait. The run learns of a failure by `onFailure`.
      return worker.sync().then(
        () => job.holds(lease),
        () => false,
      );
    },

    async commit({ added = [], updated = [], finished = [], notes = [] }) {
      const { draft } = worker;
      const first = draft.added.length;
      for (const { key, formerKey, unique, domain, queue, request } of added) {
        const score = String(-priorityOf(request));
        draft.added.push({
          key,
          formerKey,
          unique,
          domain,
          queue,
          score,
          request: encodeRecord(request),
        });
      }
      for (const lease of updated)
        if (queues.domainOf(lease)) draft.updated.push([idOf(lease), encodeRecord(lease.request)]);
      for (const lease of finished) if (queues.end(lease)) draft.finished.push(idOf(lease));
      for (const [name, text] of notes) {
        if (name === NOTES.starts.name) draft.starts = JSON.parse(text!);
        // Each worker's output is its own, so the job has no use for the checkpoint.
        else if (name !== NOTES.output.name) draft.notes[name] = text ?? false;
      }
      const reply = await (lastCommit = worker.sync());
      return added.map((_, at) => !reply || reply.queued?.[first + at] === "1");
    },

    async readNote(name) {
      if (name in worker.draft.notes || name in (worker.sent?.notes ?? {})) await lastCommit;
      return stored.readNote(name);
    },

    async *readNotes(start) {
      await lastCommit;
      yield* stored.readNotes(start);
    },
  };
  return job;
}
