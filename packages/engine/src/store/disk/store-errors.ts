import { join } from "node:path";
import { MARKER, STORE } from "./layout.js";
import type { Damage } from "./find-damage.js";

const FULL = /no space left|quota exceeded|not enough space/i;
/** LevelDB reports a table that is missing or cut short as an error of the system. */
const SYSTEM = /^(IO error|E[A-Z]{3,}): (?!.*\.(ldb|sst): (invalid argument|no such file))/i;

/** Why the store failed and what to do, given what it threw. */
export function explainFailure(folder: string, verb: string, error: any): string {
  const { message } = error.cause ?? error;
  if (!SYSTEM.test(message)) return explainDamage(folder, { what: message });
  const fix = FULL.test(message) ? "The disk is full. Free some space" : "Put that right";
  return `Cannot ${verb} the job in ${folder}: ${message}. ${fix}; the same command then carries on.`;
}

export function explainDamage(folder: string, { what, sound }: Damage): string {
  const problem = `The job in ${folder} is damaged: ${what}.`;
  if (sound) {
    // Windows has no `truncate`, nor had macOS until lately.
    const cut = `node -e "fs.truncateSync(process.argv[1], ${sound.bytes})" ${quoted(sound.file)}`;
    return (
      `${problem} Cut the log there, with: ${cut}\n` +
      "The same command then carries on from that point. It keeps the items up to it, and scrapes the later ones again."
    );
  }
  return (
    `${problem} Its queue cannot be trusted. Restore the folder from a backup, or delete only ` +
    `${join(folder, STORE)} and ${join(folder, MARKER)}, and run the same command. That keeps the items ` +
    "so far and begins the crawl again, so give -o a new file if none may appear twice."
  );
}

function quoted(path: string): string {
  if (process.platform === "win32") return `"${path}"`;
  return `'${path.replaceAll("'", "'\\''")}'`;
}
