import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { freePort } from "./free-port.js";

export interface RedisServer {
  readonly port: number;
  readonly url: string;
  /** Kills it, as a crash would. Its files stay. */
  kill(): Promise<void>;
  /** Starts it again, on the same port and files. */
  restart(): Promise<void>;
  close(): Promise<void>;
}

/** Starts a real `redis-server` on a free loopback port. `flags` are added to its command line. */
export async function startRedis(...flags: string[]): Promise<RedisServer> {
  const port = await freePort();
  const folder = mkdtempSync(join(tmpdir(), "crawl-redis-"));
  const own = ["--bind", "127.0.0.1", "--port", String(port), "--save", "", "--dir", folder];
  let child: ChildProcess;

  const restart = (): Promise<void> =>
    new Promise((resolve, reject) => {
      let output = "";
      child = spawn("redis-server", [...own, ...flags], { stdio: ["ignore", "pipe", "inherit"] });
      child.on("error", reject).on("exit", () => reject(new Error(`Redis has ended:\n${output}`)));
      child.stdout!.on("data", (text) => {
        output += text;
        if (output.includes("Ready to accept")) resolve();
      });
    });
  const kill = async (): Promise<void> => {
    if (child.kill("SIGKILL")) await once(child, "exit");
  };
  const close = (): Promise<void> => kill().then(() => rmSync(folder, { recursive: true }));

  await restart();
  return { port, url: `redis://127.0.0.1:${port}`, kill, restart, close };
}
