import { readFile } from "node:fs/promises";
import type { CDPSession } from "playwright-core";
import { ignore } from "../within.js";

/** Above V8's own cap, which does not cover buffers, canvases or the DOM. */
const MOST_TAB_KB = 1.5 * 2 ** 20;
const LOOK_EVERY_MS = 500;

/** On Linux, kills the process of a tab that eats memory, before the system picks a victim. Gives a way to stop. */
export function guardMemory(session: CDPSession): () => void {
  if (process.platform !== "linux") return ignore;
  async function look(): Promise<void> {
    const { processInfo } = await session.send("SystemInfo.getProcessInfo");
    for (const { type, id } of processInfo)
      if (type === "renderer" && (await heldKb(id)) > MOST_TAB_KB) process.kill(id, "SIGKILL");
  }
  const timer = setInterval(() => void look().catch(ignore), LOOK_EVERY_MS).unref();
  return () => clearInterval(timer);
}

async function heldKb(pid: number): Promise<number> {
  const status = await readFile(`/proc/${pid}/status`, "utf8").catch(() => "");
  // In a sandbox with ids of its own, as Flatpak's is, that id may be another program's.
  if (!/^Name:\s+(chrom|headless)/.test(status)) return 0;
  return Number(/^RssAnon:\s+(\d+)/m.exec(status)?.[1]);
}
