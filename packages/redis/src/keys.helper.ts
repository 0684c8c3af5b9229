import { onTestFinished } from "vitest";
import { Connection } from "./server/connection.js";

const READ = {
  string: ["GET"],
  set: ["SMEMBERS"],
  hash: ["HGETALL"],
  zset: ["ZRANGE", 0, -1, "WITHSCORES"],
};
const WRITE = { string: "SET", set: "SADD", hash: "HSET", zset: "ZADD" };

export function callerOf(url) {
  const connection = new Connection(url);
  onTestFinished(() => connection.close());
  return (...words) => connection.use((client) => client.callBuffer(...words));
}

/** All that a server holds, as data for a fixture. */
export async function dumpKeys(url, prefix = "") {
  const [call, keys] = [callerOf(url), {}];
  for (const key of (await call("KEYS", `${prefix}*`)).map(String).sort()) {
    const type = String(await call("TYPE", key));
    const [command, ...rest] = READ[type];
    const values = [await call(command, key, ...rest)].flat();
    keys[key] = [type, ...values.map((bytes) => bytes.toString("latin1"))];
  }
  return { atMs: Date.now(), keys };
}

/** Fills a server as if the dump had been made `agoMs` ago. */
export async function restoreKeys(url, { atMs, keys }, agoMs = 60_000) {
  const call = callerOf(url);
  const shiftMs = Date.now() - agoMs - atMs;
  const bytesOf = (text) =>
    Buffer.from(
      text.replace(/\b1\d{12}\b/g, (ms) => Number(ms) + shiftMs),
      "latin1",
    );
  for (const [key, [type, ...values]] of Object.entries<string[]>(keys)) {
    // A sorted set is read as member and score, and written as score and member.
    if (type === "zset") values.reverse();
    await call(WRITE[type], key, ...values.map(bytesOf));
    await call("EXPIRE", key, 3600);
  }
}
