import type { RobotsFiles, SharedRun } from "@crawl/engine/plugin";
import type { Connection } from "../server/connection.js";
import type { ServerClock } from "../server/server-clock.js";

/** Each origin's robots.txt, in a key that expires when the file is due to be fetched again. */
export function robotsFilesOn(
  connection: Connection,
  clock: ServerClock,
  { ending }: SharedRun,
): RobotsFiles {
  const keyOf = (origin: string): string => `${connection.prefix}robots:${origin}`;
  return {
    async get(origin) {
      const key = keyOf(origin);
      const read = connection.use((redis) => Promise.all([redis.getBuffer(key), redis.pttl(key)]));
      const [body, leftMs] = await ending.unlessStopped(read);
      return body && leftMs > 0 ? { body, freshUntilMs: clock.now() + leftMs } : undefined;
    },

    put(origin, { body, freshUntilMs }) {
      const leftMs = Math.ceil(freshUntilMs - clock.now());
      connection
        .use((redis) => redis.set(keyOf(origin), Buffer.from(body), "PX", leftMs))
        .catch(() => {}); // The next holder can fetch it again.
    },
  };
}
