import { closeSync, openSync, readdirSync, readFileSync } from "node:fs";
import { devNull } from "node:os";
import { isLackOfFiles } from "../../../lib/lack-of-files.js";

/** What sockets leave to the store, the outputs, the cache and the spider, if the limit is large. */
const MOST_RESERVED = 256;

let limit: number | undefined;

/** How many more sockets this process may open. Below zero, they have eaten into the reserve. */
export function spareForSockets(): number {
  try {
    limit ??= readLimit();
    if (limit === Infinity) return Infinity;
    return limit - readdirSync("/dev/fd").length - Math.min(MOST_RESERVED, Math.ceil(limit / 4));
  } catch (error) {
    return isLackOfFiles(error) ? -MOST_RESERVED : Infinity;
  }
}

/** Whether an attempt failed for want of a descriptor. A DNS look-up does not say so, hence the trial. */
export function failedForLackOfFiles(error: unknown): boolean {
  if (isLackOfFiles((error as Error).cause)) return true;
  try {
    closeSync(openSync(devNull, "r"));
    return false;
  } catch (trial) {
    return isLackOfFiles(trial);
  }
}

/** Node tells `ulimit -n` only in its diagnostic report, which is slow to make. */
function readLimit(): number {
  if (process.platform === "win32") return Infinity;
  const soft =
    process.platform === "linux"
      ? /^Max open files +(\d+)/m.exec(readFileSync("/proc/self/limits", "latin1"))?.[1]
      : (process.report.getReport() as any).userLimits?.open_files?.soft;
  return Number(soft) || Infinity;
}
