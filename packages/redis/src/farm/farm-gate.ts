import { type SharedRun, Stopped } from "@crawl/engine/plugin";
import type { DomainLease } from "../job/domain-leases.js";
import type { RedisJob } from "../job/redis-job.js";
import type { Worker } from "../job/worker.js";

type Gate = SharedRun["gate"];
type Permit = Awaited<ReturnType<Gate["permit"]>>;

/**
 * Lets a request through only while this worker holds its domain. For any other domain, as when
 * `this.fetch` or a redirect of robots.txt leads there, it asks the holder to pass the domain on.
 */
export function farmGate(worker: Worker, { domains, queues }: RedisJob, run: SharedRun): Gate {
  const { gate, handover, ending } = run;
  const maySend = (lease: DomainLease): boolean => !lease.isLeaving && worker.isInTouch;

  async function track(lease: DomainLease, permit: Permit): Promise<Permit> {
    const { domain } = permit;
    lease.hasSent = true;
    lease.onWire++;
    gate.changed(domain);
    permit.watch({
      // A domain that is leaving in good order waits for this permit.
      revokes: () => domains.held.get(domain.key) !== lease || !worker.isInTouch,
      onRelease() {
        lease.onWire--;
        gate.changed(domain);
        domains.review(lease);
      },
    });
    // A crash must hide no more sends from a quota than the next holder allows for.
    const mostUnsaved = handover.mostUnsavedSends(domain.key);
    if (mostUnsaved === undefined) return permit;
    worker.draft.reply.promise.then(() => lease.unsaved--).catch(() => {});
    if (++lease.unsaved <= mostUnsaved) return permit;
    await ending.unlessStopped(worker.sync()).catch((error) => {
      permit.release();
      throw error;
    });
    return permit;
  }

  return {
    load: (domain) => gate.load(domain),
    changed: (domain) => gate.changed(domain),
    async permit(domain, turn) {
      const { expiries } = worker;
      domains.countWaiting(domain.key, 1);
      try {
        for (;;) {
          // The queue has passed to another worker, and the request follows it.
          if (turn && (worker.expiries > expiries || !queues.buffers.has(turn.origin.name)))
            throw new Stopped();
          const lease = domains.held.get(domain.key);
          if (lease && maySend(lease)) {
            const permit = await gate.permit(domain, turn);
            if (maySend(lease)) return await track(lease, permit);
            permit.release();
            continue;
          }
          if (lease && !lease.isLeaving) worker.syncSoon();
          else {
            turn?.end();
            domains.ask(domain.key);
          }
          await ending.unlessStopped((worker.sent ?? worker.draft).reply.promise);
        }
      } finally {
        domains.countWaiting(domain.key, -1);
      }
    },
  };
}
