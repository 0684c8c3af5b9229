import { tmpdir } from "node:os";
import { resolve } from "node:path";
import { writeFile } from "node:fs/promises";
import type { OutputItem } from "../output.js";

/** The items that a database has yet to store. In a run with no saved job, they exist nowhere else. */
export class UnstoredItems {
  readonly #lines: string[] = [];

  add({ json }: OutputItem): void {
    this.#lines.push(`${json}\n`);
  }

  /** The oldest ones have been stored. */
  drop(count: number): void {
    this.#lines.splice(0, count);
  }

  /** Puts them in a new file. Gives what to tell the user, unless there are none. */
  async rescue(id: string): Promise<string | undefined> {
    if (this.#lines.length === 0) return undefined;
    const subject = `Items that the database has not confirmed: ${this.#lines.length}.`;
    const name = `crawl-unstored-${id}.jsonl`;
    let problem = "";
    // Cron may start a crawl in a folder that it cannot write to.
    for (const [file, mode] of [
      [resolve(name), 0o666],
      [resolve(tmpdir(), name), 0o600],
    ] as const) {
      try {
        await writeFile(file, this.#lines.join(""), { flag: "wx", mode });
        return `${subject} They are kept in ${file}.`;
      } catch (error) {
        problem = (error as Error).message;
      }
    }
    return `${subject} They are lost, since no file could be written: ${problem}`;
  }
}
