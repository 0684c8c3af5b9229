import { SetupError } from "@crawl/core";
import { type JobSummary, readSharedStatus, type RedisPackage } from "@crawl/engine/plugin";
import { noteReader } from "./job/notes.js";
import { SUMMARY } from "./job/protocol.js";
import { Connection } from "./server/connection.js";
import { jobPrefix } from "./server/keys.js";
import type { Script } from "./server/script.js";

/** Describes a job on Redis, running or not. */
export const readFarmStatus: RedisPackage["readFarmStatus"] = (url, name) =>
  withJob(url, name, (summary, connection) => readSharedStatus(summary, noteReader(connection)));

export const readFarmJob: RedisPackage["readFarmJob"] = async (url, name) => {
  const connection = new Connection(url, jobPrefix(name));
  return (await summarize(connection).finally(() => connection.close()))?.job;
};

/** Runs a script that begins by checking the job's format. */
export async function runIfReadable<Reply>(
  connection: Connection,
  script: Script,
  input: object,
): Promise<Reply> {
  const reply = await connection.run<Reply & { newerFormat?: number }>(script, input);
  if (!reply.newerFormat) return reply;
  throw new SetupError(
    `The job on ${connection.label} was saved by a newer version of crawl (format ${reply.newerFormat}). ` +
      "Upgrade crawl, or give this job another name with --job.",
  );
}

/** Nothing, if there is no such job. */
export async function summarize(connection: Connection): Promise<JobSummary | undefined> {
  const summary = await runIfReadable<JobSummary>(connection, SUMMARY, {});
  return summary.job && summary;
}

/** Deletes all of a job's keys. An unfinished job needs `force`, and a running one is refused. */
export function removeFarmJob(url: string, name: string, { force = false } = {}): Promise<void> {
  return withJob(url, name, async ({ job, workers: { length } }, connection) => {
    if (length > 0)
      throw new SetupError(`The job "${name}" has workers running: ${length}. Stop them first.`);
    if (!job.pass.isFinished && !force) {
      throw new SetupError(
        `The job "${name}" is unfinished. Requests pending: ${job.pending}. Add --force to remove it anyway.`,
      );
    }
    const { prefix } = connection;
    // These go last, so that a removal that was cut short can be done again.
    const last = [`${prefix}job`, `${prefix}record`];
    await connection.use(async (client) => {
      for await (const keys of client.scanStream({ match: `${prefix}*`, count: 1000 })) {
        const others = (keys as string[]).filter((key) => !last.includes(key));
        if (others.length > 0) await client.unlink(others);
      }
      await client.unlink(last);
    });
  });
}

async function withJob<Result>(
  url: string,
  name: string,
  work: (summary: JobSummary, connection: Connection) => Promise<Result>,
): Promise<Result> {
  const connection = new Connection(url, jobPrefix(name));
  try {
    const summary = await summarize(connection);
    if (summary) return await work(summary, connection);
    throw new SetupError(
      `There is no job "${name}" on ${connection.label}. A job has its spider's name, unless --job gave it another.`,
    );
  } finally {
    connection.close();
  }
}
