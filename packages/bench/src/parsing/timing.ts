import type { Selector } from "@crawl/core";
import { parseDocument } from "@crawl/core/internal";
import { median } from "../median.js";

export function documentOf(body: Buffer): Selector {
  return parseDocument({ body, encoding: "utf-8", xml: false, text: () => body.toString() });
}

/** The median time of each task. They take turns, so that a busy moment slows them all alike. */
export function medianTimesMs<const Tasks extends (() => unknown)[]>(
  rounds: number,
  tasks: Tasks,
): { [Index in keyof Tasks]: number } {
  const timesMs = tasks.map((): number[] => []);
  for (let round = 0; round < rounds; round++) {
    tasks.forEach((task, at) => {
      const startMs = performance.now();
      task();
      timesMs[at]!.push(performance.now() - startMs);
    });
  }
  return timesMs.map(median) as { [Index in keyof Tasks]: number };
}

/** The processor time that a task takes, which other programs on the machine do not add to. */
export function cpuTimeMs(task: () => unknown): number {
  const start = process.cpuUsage();
  task();
  const { user, system } = process.cpuUsage(start);
  return (user + system) / 1000;
}
