import { createHash } from "node:crypto";
import { readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { SetupError } from "@crawl/core";
import { nameInPath, tryLock } from "@crawl/engine/internal";

/** After this, a spider gets its new pass, so that one which never finishes cannot keep the rest stale. */
const CARRIES_ON_FOR_MS = 12 * 3_600_000;

/**
 * Which spiders have had their turn in a command that has not come to its end. Each leaves a
 * file in its job's folder, which outlasts a kill, and all are removed once every one has had its turn.
 */
export class Turns {
  private constructor(
    private readonly state: string,
    private readonly commandId: string,
  ) {}

  /**
   * Throws if these jobs are being run already, since the two commands would each keep limits of
   * their own. A command with other `flags` carries nothing on.
   */
  static async open(paths: readonly string[], state: string, flags: object): Promise<Turns> {
    const jobs = digestOf([resolve(state), paths.map((path) => resolve(path)).toSorted()]);
    if (await tryLock(`project-${jobs}`)) return new Turns(state, digestOf([jobs, flags]));
    throw new SetupError(
      `Another crawl is running ${paths.join(", ")} with --state ${state}. Let that one end.`,
    );
  }

  /** Those that have waited longest come first, so a command that is always cut short starves none. */
  inOrder<Spider extends { name: string }>(spiders: readonly Spider[]): Spider[] {
    const endedAtMs = new Map(spiders.map((spider) => [spider, this.#endedAtMs(spider.name)]));
    return spiders.toSorted((a, b) => endedAtMs.get(a)! - endedAtMs.get(b)!);
  }

  /** Whether its turn was so recent that the command carries on, and gives it no new pass. */
  isTaken(name: string): boolean {
    return Date.now() - this.#endedAtMs(name) < CARRIES_ON_FOR_MS;
  }

  note(name: string): void {
    try {
      if (!this.isTaken(name)) writeFileSync(this.#fileOf(name), this.commandId);
    } catch {
      // It then gets a new pass. A full disk is for the job to report.
    }
  }

  clear(names: readonly string[]): void {
    for (const name of names) if (this.#endedAtMs(name) > 0) rmSync(this.#fileOf(name));
  }

  /** 0 if it has had no turn. */
  #endedAtMs(name: string): number {
    try {
      const file = this.#fileOf(name);
      return readFileSync(file, "utf8") === this.commandId ? statSync(file).mtimeMs : 0;
    } catch {
      return 0;
    }
  }

  #fileOf(name: string): string {
    const folder = this.state.replaceAll("{name}", () => nameInPath(name));
    return join(folder, "turn");
  }
}

function digestOf(value: unknown): string {
  return createHash("sha256").update(JSON.stringify(value)).digest("hex").slice(0, 32);
}
