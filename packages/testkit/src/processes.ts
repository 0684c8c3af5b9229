import { readdirSync, readFileSync } from "node:fs";

/** A file of `/proc/PID`, which only Linux has. It is empty if the process has ended. */
export function readOfProcess(pid: number, file: string): string {
  try {
    return readFileSync(`/proc/${pid}/${file}`, "utf8");
  } catch {
    return "";
  }
}

/** The processes that this one has started, and theirs. */
export function descendantsOf(pid: number): number[] {
  try {
    const lists = readdirSync(`/proc/${pid}/task`).map((thread) =>
      readOfProcess(pid, `task/${thread}/children`),
    );
    const children = lists.join(" ").split(" ").filter(Boolean).map(Number);
    return children.flatMap((child) => [child, ...descendantsOf(child)]);
  } catch {
    return [];
  }
}
