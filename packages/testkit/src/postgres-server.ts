import { type ChildProcess, execFile, execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { chownSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { promisify } from "node:util";
import { freePort } from "./free-port.js";

export interface PostgresServer {
  /** With the superuser's login. */
  readonly url: string;
  readonly password: string;
  /** Ends it with no checkpoint, as a crash would. Its files stay. */
  kill(): Promise<void>;
  /** Starts it again, on the same port and files. */
  restart(): Promise<void>;
  close(): Promise<void>;
}

const PASSWORD = "tea-for-2";

/** Starts a real PostgreSQL on a free loopback port. `initdb` is that program's path. */
export async function startPostgres(initdb: string): Promise<PostgresServer> {
  const port = await freePort();
  const folder = mkdtempSync(join(tmpdir(), "crawl-postgres-"));
  const [data, passwordFile] = [join(folder, "data"), join(folder, "password")];
  // It refuses to run as root.
  const user =
    process.getuid?.() === 0 ? { uid: idOfNobody("-u"), gid: idOfNobody("-g") } : undefined;
  writeFileSync(passwordFile, PASSWORD);
  if (user) for (const path of [folder, passwordFile]) chownSync(path, user.uid, user.gid);
  const options = { ...user, cwd: folder };
  const login = ["--username=crawl", `--pwfile=${passwordFile}`, "--auth=scram-sha-256"];
  await promisify(execFile)(
    initdb,
    [data, ...login, "--encoding=UTF8", "--locale=C", "--no-sync"],
    options,
  );

  const postgres = join(dirname(realpathSync(initdb)), "postgres");
  const flags = ["-D", data, "-h", "127.0.0.1", "-p", String(port), "-k", "", "-F"];
  let child: ChildProcess;
  const restart = (): Promise<void> =>
    new Promise((resolve, reject) => {
      let output = "";
      child = spawn(postgres, flags, { ...options, stdio: ["ignore", "ignore", "pipe"] });
      child
        .on("error", reject)
        .on("exit", () => reject(new Error(`PostgreSQL has ended:\n${output}`)));
      child.stderr!.on("data", (text) => {
        output += text;
        if (String(text).includes("ready to accept connections")) resolve();
      });
    });
  const kill = async (): Promise<void> => {
    if (child.kill("SIGQUIT")) await once(child, "exit");
  };
  const close = (): Promise<void> => kill().then(() => rmSync(folder, { recursive: true }));

  await restart();
  const url = `postgres://crawl:${PASSWORD}@127.0.0.1:${port}/postgres`;
  return { url, password: PASSWORD, kill, restart, close };
}

function idOfNobody(flag: string): number {
  return Number(execFileSync("id", [flag, "nobody"], { encoding: "utf8" }));
}
