// The thread on which a `Describer` loads the user's files.
import { parentPort, workerData } from "node:worker_threads";
import { describeError } from "../terminal/describe-error.js";
import { describeFile } from "./describe-file.js";

const port = parentPort!;

// A run logs these and goes on, so they make no file unloadable.
process.on("unhandledRejection", () => {});
// Described here, since the stack's source maps are this thread's.
process.on("uncaughtException", (error) => port.postMessage({ crash: describeError(error) }));

port.on("message", async (file: string) => {
  // So that the thread ends if the file awaits what can never come.
  port.unref();
  const contents = await describeFile(file, workerData);
  port.ref();
  port.postMessage({ contents });
});
