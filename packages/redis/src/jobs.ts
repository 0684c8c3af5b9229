import { SetupError } from "@crawl/core";
import { type JobStatus, liveStatus, newPass, readNotedStatus } from "@crawl/engine/internal";
import { totalsOf } from "./farm/job-stats.js";
import { readNote, readNotes } from "./job/notes.js";
import { SURVEY, type Survey } from "./job/protocol.js";
import { jobPrefix } from "./server/keys.js";
import { Link } from "./server/link.js";
import { listOf } from "./server/script.js";

/** Describes a job on Redis, running or not. */
export function readFarmStatus(url: string, name: string): Promise<JobStatus> {
  return withJob(url, name, async (survey, link) => {
    const pass = {
      ...newPass(Number(survey.job.pass)),
      isFinished: survey.job.isFinished === "1",
      areStartsDone: survey.job.areStartsDone === "1",
    };
    const notes = { link, prefix: jobPrefix(name) };
    return {
      ...liveStatus(pass, totalsOf(survey).stats),
      ...(await readNotedStatus(
        {
          readNote: (note) => readNote(notes, note),
          readNotes: (start) => readNotes(notes, start),
        },
        pass,
      )),
      phase: phaseOf(survey),
      workers: listOf(survey.workers),
    };
  });
}

function phaseOf({ job, workers, silent }: Survey): JobStatus["phase"] {
  if (job.isFinished === "1") return "finished";
  if (listOf(workers).length > 0) return "running";
  return silent > 0 ? "interrupted" : "unfinished";
}

/** Deletes all of a job's keys. An unfinished job needs `force`, and a running one is refused. */
export function removeFarmJob(url: string, name: string, { force = false } = {}): Promise<void> {
  return withJob(url, name, async ({ job, workers }, link) => {
    const { length } = listOf(workers);
    if (length > 0)
      throw new SetupError(`The job "${name}" has workers running: ${length}. Stop them first.`);
    if (job.isFinished !== "1" && !force) {
      throw new SetupError(
        `The job "${name}" is unfinished. Requests pending: ${job.pending}. Add --force to remove it anyway.`,
      );
    }
    const own = `${jobPrefix(name)}job`;
    await link.use(async (client) => {
      for await (const keys of client.scanStream({ match: `${jobPrefix(name)}*`, count: 1000 })) {
        const others = (keys as string[]).filter((key) => key !== own);
        if (others.length > 0) await client.unlink(others);
      }
      // Last, so that a removal that was cut short can be done again.
      await client.unlink(own);
    });
  });
}

async function withJob<Result>(
  url: string,
  name: string,
  work: (survey: Survey, link: Link) => Promise<Result>,
): Promise<Result> {
  const link = new Link(url);
  try {
    const survey = await link.run<Survey>(SURVEY, jobPrefix(name), {});
    if (survey.job.id) return await work(survey, link);
    throw new SetupError(
      `There is no job "${name}" on ${link.label}. A job has its spider's name, unless --job gave it another.`,
    );
  } finally {
    link.close();
  }
}
