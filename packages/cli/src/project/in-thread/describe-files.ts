import { parentPort } from "node:worker_threads";
import { unlessDeadlocked } from "../../loader/deadlock.js";
import { describeFile, type FileContents } from "../../loader/describe-file.js";
import type { ToSurvey } from "../messages.js";

/** Answers each file that the command names with what is in it. */
export function describeFiles(beat: () => void): void {
  const port = parentPort!;
  // What a file's timers throw will fail its own spider, when that runs.
  process.on("uncaughtException", () => {});
  port.on("message", async ({ file, flags }: ToSurvey) => {
    beat();
    port.unref();
    const contents = await unlessDeadlocked(file, describeFile(file, flags)).catch(
      (error: Error): FileContents => ({ candidates: [], problem: error.message }),
    );
    port.ref();
    port.postMessage(contents);
  });
}
