import { randomUUID } from "node:crypto";
import { openSharedStore, type RedisPackage, type SharedRun } from "@crawl/engine/plugin";
import { OPEN } from "../job/protocol.js";
import { type RedisJob, redisJob } from "../job/redis-job.js";
import { LEASE_MS, Worker } from "../job/worker.js";
import { runIfReadable, summarize } from "../jobs.js";
import { RedisSendLog } from "../limits/send-log.js";
import { Connection } from "../server/connection.js";
import { checkKeepsKeys } from "../server/eviction.js";
import { jobPrefix } from "../server/keys.js";
import { ServerClock } from "../server/server-clock.js";
import { farmGate } from "./farm-gate.js";
import { robotsFilesOn } from "./robots-files.js";
import { SharedCap } from "./shared-cap.js";

/** A job that lives on Redis and is shared by all who open it, for `--redis`. */
export const openFarm: RedisPackage["openFarm"] = async (url, given) => {
  const { settings, options, log, leaseMs = LEASE_MS } = given;
  const connection = new Connection(url, jobPrefix(options.job ?? settings.name), log);
  const newId = randomUUID();
  const open = (request: object): Promise<never> =>
    runIfReadable(connection, OPEN, { ...request, newId, leaseMs });

  const closeAndThrow = (error: unknown): never => {
    connection.close();
    throw error;
  };

  await checkKeepsKeys(connection, log).catch(closeAndThrow);
  return openSharedStore(given, open, async (record, reportWithinMs) => {
    const clock = await ServerClock.read(connection);
    const worker = new Worker(connection, record, leaseMs);
    const job = redisJob(worker);
    const sendLog = new RedisSendLog(connection, leaseMs, Math.min(leaseMs, reportWithinMs));
    worker.listeners.push({
      // Beside the sync, so that they cost no round trip of their own.
      beforeSync: () => sendLog.flush(),
      afterSync: ({ nowMs }, askedAtMs) => clock.compare(nowMs, askedAtMs),
    });
    return {
      job,
      worker,
      clock,
      sendLog,
      grantOf: (domain) => job.domains.held.get(domain)?.grant,
      cap: (name, limit, stopped) => new SharedCap(name, limit, worker, stopped),
      summarize: () => summarize(connection),

      attach(run) {
        connection.persist(run.ending.decided);
        syncRun(worker, job, run);
        const robotsFiles = robotsFilesOn(connection, clock, run);
        return { gate: farmGate(worker, job, run), robotsFiles };
      },

      async close() {
        await Promise.allSettled([sendLog.close(), job.close()]); // Otherwise its lease runs out.
        connection.close();
      },
    };
  }).catch(closeAndThrow);
};

function syncRun(worker: Worker, job: RedisJob, { handover, workers }: SharedRun): void {
  // First, so that a domain that this message gives up is still held, and is saved.
  worker.listeners.unshift({ beforeSync: (message) => (message.changes = handover.takeChanges()) });
  worker.listeners.push({
    beforeSync: (message) => Object.assign(message, workers.state(job.domains.held.size)),
    afterSync(reply) {
      handover.loadQueues(reply.queues);
      workers.afterSync(reply);
    },
    onExpired: () => workers.onExpired(),
    onFailure: (error) => workers.onFailure(error),
  });
}
