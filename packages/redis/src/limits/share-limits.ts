import { type RedisPackage, withSharedLimits } from "@crawl/engine/plugin";
import { LEASE_MS } from "../job/worker.js";
import { Connection } from "../server/connection.js";
import { checkKeepsKeys } from "../server/eviction.js";
import { SHARED_LIMITS_PREFIX } from "../server/keys.js";
import { RedisSendLog } from "./send-log.js";

/** The same store, with its sends recorded on Redis, for `--shared-limits`. */
export const shareLimits: RedisPackage["shareLimits"] = async (url, store, given) => {
  const connection = new Connection(url, SHARED_LIMITS_PREFIX, given.log);
  const sendLog = new RedisSendLog(connection, given.leaseMs ?? LEASE_MS, 0);
  const close = (): Promise<void> => sendLog.close().then(() => connection.close());
  // A server that is not there, or will not run the script, is an error at the start.
  try {
    await checkKeepsKeys(connection, given.log);
    await sendLog.exchange();
  } catch (error) {
    await close();
    throw error;
  }
  const shared = withSharedLimits(store, (ended) => {
    connection.persist(ended);
    return sendLog;
  });
  return { ...shared, close: () => close().then(() => store.close()) };
};
