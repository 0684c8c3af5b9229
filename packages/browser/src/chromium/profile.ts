import { mkdtemp, readdir, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { ignore } from "../within.js";

const NAME = /^crawl-browser-(\d+)-/;

/** Makes a folder for a browser's files, and removes those that killed crawls have left. */
export async function makeProfile(): Promise<string> {
  for (const name of await readdir(tmpdir())) {
    const owner = NAME.exec(name)?.[1];
    if (owner && !isRunning(Number(owner))) await removeProfile(join(tmpdir(), name));
  }
  return mkdtemp(join(tmpdir(), `crawl-browser-${process.pid}-`));
}

/** One that cannot be removed is left for a later crawl, or is another user's. */
export function removeProfile(folder: string): Promise<void> {
  return rm(folder, { recursive: true, force: true, maxRetries: 3 }).catch(ignore);
}

function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code !== "ESRCH";
  }
}
