import { type ChildProcessWithoutNullStreams, spawn, type SpawnOptions } from "node:child_process";
import { once } from "node:events";
import { fileURLToPath } from "node:url";

export const CRAWL_BIN = fileURLToPath(new URL("../../cli/bin/crawl.js", import.meta.url));

export interface Output {
  stdout: string;
  stderr: string;
}

export interface CrawlProcess {
  readonly child: ChildProcessWithoutNullStreams;
  /** What it has written so far. */
  readonly output: Output;
  /** `code` is `null` if a signal killed it. */
  readonly ended: Promise<Output & { code: number | null }>;
}

/** Starts the built `crawl` command. It is killed after a minute, in case its test has failed. */
export function startCrawl(
  args: string[],
  options: Pick<SpawnOptions, "cwd" | "env" | "timeout"> = {},
): CrawlProcess {
  const child = spawn(process.execPath, [CRAWL_BIN, ...args], {
    timeout: 60_000,
    ...options,
    killSignal: "SIGKILL",
  });
  const output = { stdout: "", stderr: "" };
  for (const name of ["stdout", "stderr"] as const) {
    child[name].setEncoding("utf8").on("data", (text) => (output[name] += text));
  }
  return { child, output, ended: once(child, "close").then(([code]) => ({ code, ...output })) };
}
