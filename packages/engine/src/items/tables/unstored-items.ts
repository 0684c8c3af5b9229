import { appendFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { resolve } from "node:path";
import type { OutputItem, Waiting } from "../output.js";

/**
 * The items that a database has yet to store. In a run with no saved job they exist nowhere else, so
 * they are copied to a file as soon as it keeps them waiting: a forced end leaves no time for that.
 */
export class UnstoredItems {
  readonly #lines: string[] = [];
  #file: string | undefined;
  /** Why the last copy could not be made. */
  #problem: string | undefined;

  constructor(
    private readonly id: string,
    private readonly log: Waiting["log"],
  ) {}

  add({ json }: OutputItem): void {
    this.#lines.push(`${json}\n`);
    try {
      if (this.#file) appendFileSync(this.#file, `${json}\n`);
    } catch {
      this.#removeCopy(); // The next is made where there is room.
    }
  }

  /** The oldest ones have been stored, so the database is back. */
  drop(count: number): void {
    this.#lines.splice(0, count);
    this.#removeCopy();
  }

  onWait(): void {
    if (this.#file || this.#lines.length === 0) return;
    if (this.#copy())
      this.log.warn(`Until the database has them, items are kept in ${this.#file}.`);
  }

  onFailure(): void {
    if (this.#lines.length === 0) return;
    const fate =
      this.#file || this.#copy()
        ? `They are kept in ${this.#file}.`
        : `They are lost, since no file could be written: ${this.#problem}`;
    this.log.error(`Items that the database has not confirmed: ${this.#lines.length}. ${fate}`);
  }

  #copy(): boolean {
    const name = `crawl-unstored-${this.id}.jsonl`;
    // Cron may start a crawl in a folder that it cannot write to.
    for (const [file, mode] of [
      [resolve(name), 0o666],
      [resolve(tmpdir(), name), 0o600],
    ] as const) {
      try {
        writeFileSync(file, this.#lines.join(""), { flag: "wx", mode });
        this.#file = file;
        return true;
      } catch (error) {
        this.#problem = (error as Error).message;
      }
    }
    return false;
  }

  #removeCopy(): void {
    if (this.#file) rmSync(this.#file, { force: true });
    this.#file = undefined;
  }
}
