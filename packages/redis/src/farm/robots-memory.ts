import type { RunParts, RobotsFiles } from "@crawl/engine/internal";
import type { Session } from "../job/session.js";
import { unlessAborted } from "../server/unless-aborted.js";

/** Each origin's robots.txt, in a key that expires when the file is due to be fetched again. */
export function robotsMemory({ clock, ending }: RunParts, { link, prefix }: Session): RobotsFiles {
  return {
    async get(name) {
      const key = `${prefix}robots:${name}`;
      const reading = link.use((client) => Promise.all([client.getBuffer(key), client.pttl(key)]));
      const [body, leftMs] = await unlessAborted(reading, ending.signal);
      return body && leftMs > 0 ? { body, freshUntilMs: clock.now() + leftMs } : undefined;
    },

    put(name, { body, freshUntilMs }) {
      const leftMs = Math.ceil(freshUntilMs - clock.now());
      link
        .use((client) => client.set(`${prefix}robots:${name}`, Buffer.from(body), "PX", leftMs))
        .catch(() => {}); // The next holder can fetch it again.
    },
  };
}
