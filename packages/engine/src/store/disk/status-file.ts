import { renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { openDiskJob } from "./disk-job.js";
import { JobInUseError } from "./job-folder.js";
import { readRecord } from "../../items/files/record-file.js";
import { every } from "../../lib/clock.js";
import type { Pass } from "../notes.js";
import type { RunParts } from "../store.js";
import { type JobStatus, liveStatus, readStatus } from "../status.js";

// Only one process can open a job's database, so a run writes its status to a file beside it.
const FILE = "status.json";
/** Fresh enough for someone who watches `crawl status`. */
const EVERY_MS = 2000;

/** The status of the job in a folder, whether or not a crawl holds it. */
export async function readFolderStatus(folder: string): Promise<JobStatus> {
  try {
    const job = await openDiskJob(folder, { create: false, patienceMs: 0 });
    return await readStatus(job).finally(() => job.close());
  } catch (error) {
    const status =
      error instanceof JobInUseError && (await readRecord<JobStatus>(join(folder, FILE)));
    if (!status) throw error;
    return status;
  }
}

/** Keeps the file up to date until the run ends. */
export function keepStatusFile(
  folder: string,
  { clock, stats, ending, log }: RunParts,
  pass: Pass,
): void {
  const [file, draft] = [join(folder, FILE), join(folder, `.${FILE}`)];
  let written: string | undefined;
  const update = (): void => {
    const text = JSON.stringify(liveStatus(pass, stats.current()));
    if (text === written) return;
    try {
      writeFileSync(draft, text, { mode: 0o600 });
      renameSync(draft, file);
      written = text;
    } catch (err) {
      log.debug({ err }, `Cannot write ${file}.`); // The job does not depend on it.
    }
  };
  update();
  ending.signal.addEventListener("abort", every(clock, EVERY_MS, update));
}
