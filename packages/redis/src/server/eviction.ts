import { SetupError } from "@crawl/core";
import type { Logger } from "pino";
import type { Connection } from "./connection.js";

/** Refuses a server that drops keys when it is full. `volatile-*` does too, as the record of sends expires. */
export async function checkKeepsKeys(connection: Connection, log: Logger): Promise<void> {
  const info = await connection.use(async (client) => {
    // In a cluster, this leads to the node that has our keys.
    await client.exists(connection.prefix);
    return client.info("memory").catch((error) => {
      if (/^(NOPERM|ERR)\b/.test(error.message)) return "";
      throw error;
    });
  });
  const policy = /^maxmemory_policy:(\S+)/m.exec(info)?.[1];
  if (policy === undefined) {
    log.info(
      `Redis at ${connection.label} does not tell whether it evicts keys, which takes the permission +info. It must have maxmemory-policy noeviction.`,
    );
  } else if (policy !== "noeviction" && !/^maxmemory:0\s/m.test(info)) {
    throw new SetupError(
      `Redis at ${connection.label} evicts keys when it is full (${policy}), which would lose requests and break limits. Set maxmemory-policy noeviction.`,
    );
  }
}
