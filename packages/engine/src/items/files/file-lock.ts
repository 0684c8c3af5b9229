import { createHash } from "node:crypto";
import { once } from "node:events";
import { mkdir, rm, stat } from "node:fs/promises";
import { connect, createServer } from "node:net";
import { dirname } from "node:path";
import { SetupError } from "@crawl/core";
import { realPathOf } from "./replace-file.js";
import { isFileOrMissing } from "./writable.js";
import { writingTo } from "./write-error.js";

// Node has no file locks, so a lock is a local socket that is named after the file. The system
// takes it away however its process ends. Each side takes its own name before it looks for the
// other's, so of two that start together, at least one gives way.

/** Runs that share a file hold one of these names each. Any beyond the 64th go unseen. */
const SHARERS = Array.from({ length: 64 }, (_, index) => `seat${index}`);
const ALONE = "alone";

export type Release = () => void;

/** Keeps other runs on this machine from a file. With `isShared`, only those that would not share. */
export async function lockFile(file: string, isShared: boolean): Promise<Release> {
  if (!isFileOrMissing(file)) return () => {};
  const key = await writingTo(file, keyOf(file));
  let release: Release | undefined;
  for (const name of isShared ? SHARERS : [ALONE]) release ??= await hold(addressOf(key, name));
  const rivals = (isShared ? [ALONE] : SHARERS).map((name) => addressOf(key, name));
  let isTaken = !release && !isShared;
  for (const rival of rivals) isTaken ||= await isHeld(rival);
  if (!isTaken) return () => release?.();
  release?.();
  throw new SetupError(
    `Another run is writing to ${file}. Wait for it to end, or give this run a file of its own.`,
  );
}

/** Takes a name that one process on this machine can have at a time. Gives nothing if it is taken. */
export function tryLock(name: string): Promise<Release | undefined> {
  return hold(addressOf(name, ALONE));
}

/** The folder's inode tells one path in two containers apart. The file's changes when it is replaced. */
async function keyOf(file: string): Promise<string> {
  const real = await realPathOf(file);
  await mkdir(dirname(real), { recursive: true });
  const { dev, ino } = await stat(dirname(real), { bigint: true });
  return createHash("sha256").update(`${dev}:${ino}:${real}`).digest("hex").slice(0, 32);
}

function addressOf(key: string, name: string): string {
  const id = `crawl-${key}-${name}`;
  // Padded, because some versions of Node pad such a name and others do not.
  if (process.platform === "linux") return `\0${id}`.padEnd(108, "\0");
  // Not in TMPDIR, which differs between cron and a terminal.
  return process.platform === "win32" ? `\\\\.\\pipe\\${id}` : `/tmp/${id}`;
}

/** Gives nothing if somebody else holds the address. */
async function hold(address: string): Promise<Release | undefined> {
  // A socket that is a file stays behind when its process is killed.
  if (address.startsWith("/") && !(await isHeld(address))) await rm(address, { force: true });
  const server = createServer((socket) => socket.destroy()).unref();
  try {
    await once(server.listen({ path: address, exclusive: true }), "listening");
  } catch (error: any) {
    if (error.code === "EADDRINUSE") return undefined;
    return () => {}; // A sandbox that allows no such socket is no reason not to crawl.
  }
  server.on("error", () => {});
  return () => void server.close();
}

async function isHeld(address: string): Promise<boolean> {
  const socket = connect(address);
  try {
    await once(socket, "connect");
    return true;
  } catch (error: any) {
    return error.code === "EAGAIN"; // Its holder is too busy to answer.
  } finally {
    socket.destroy();
  }
}
