import { closeSync, constants, openSync, readFileSync, writeSync } from "node:fs";
import type { Lease, CrashCounts } from "../job.js";

/** A line is a lease's id and key, and its count, padded with spaces. */
const LINE_BYTES = 64;

/**
 * Crash counts in a file of fixed-width lines, which are overwritten in place. A write takes
 * microseconds and survives the process as soon as it returns, which a commit does not.
 */
export class CrashFile implements CrashCounts {
  readonly isInstant = true;

  readonly #counts = new Map<string, { line: number; crashes: number }>();
  readonly #freeLines: number[] = [];
  #descriptor: number | undefined;

  /** With nothing pending, whatever the file holds is about requests that have ended. */
  constructor(
    private readonly path: string,
    hasPending: boolean,
  ) {
    const text = hasPending ? readOrEmpty(path) : "";
    for (let line = 0; line * LINE_BYTES < text.length; line++) {
      const found = /^(\d+ \w+) (\d+) /.exec(
        text.slice(line * LINE_BYTES, (line + 1) * LINE_BYTES),
      );
      if (found && !this.#counts.has(found[1]!))
        this.#counts.set(found[1]!, { line, crashes: Number(found[2]) });
      else this.#freeLines.push(line);
    }
  }

  crashesOf({ id, key }: Lease): number {
    return this.#counts.get(`${id} ${key}`)?.crashes ?? 0;
  }

  mark({ id, key }: Lease, crashes: number): undefined {
    const name = `${id} ${key}`;
    const before = this.#counts.get(name);
    if (crashes === (before?.crashes ?? 0)) return;
    const line = before?.line ?? this.#freeLines.pop() ?? this.#counts.size;
    this.#write(line, crashes > 0 ? `${name} ${crashes}` : "");
    if (crashes > 0) return void this.#counts.set(name, { line, crashes });
    this.#counts.delete(name);
    this.#freeLines.push(line);
  }

  close(): void {
    if (this.#descriptor !== undefined) closeSync(this.#descriptor);
    this.#descriptor = undefined;
  }

  #write(line: number, text: string): void {
    try {
      const isFresh = this.#counts.size + this.#freeLines.length === 0;
      const flags = constants.O_WRONLY | constants.O_CREAT | (isFresh ? constants.O_TRUNC : 0);
      this.#descriptor ??= openSync(this.path, flags, 0o600);
      writeSync(this.#descriptor, `${text.padEnd(LINE_BYTES - 1)}\n`, line * LINE_BYTES);
    } catch {
      // The job does not depend on it, and its next commit reports a disk that fails.
    }
  }
}

function readOrEmpty(path: string): string {
  try {
    return readFileSync(path, "latin1");
  } catch {
    return "";
  }
}
