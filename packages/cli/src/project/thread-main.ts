// Where each of a project's threads begins.
import { workerData } from "node:worker_threads";
import { registerHooks } from "../loader/register-hooks.js";
import type { ThreadData } from "./messages.js";

const { task, pulse, compiler }: ThreadData = workerData;
const beat = (): void => void Atomics.store(pulse, 0, 1);

// Our own modules load before the hooks, which on older Nodes cost a round trip for each.
if (task.kind === "survey") {
  const { describeFiles } = await import("./in-thread/describe-files.js");
  registerHooks(compiler);
  describeFiles(beat);
} else {
  const { runTask } = await import("./in-thread/run-task.js");
  registerHooks(compiler);
  await runTask(task, beat);
}
