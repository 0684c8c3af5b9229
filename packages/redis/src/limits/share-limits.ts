import type { Storage, StorageSources } from "@crawl/engine/internal";
import { LEASE_MS } from "../job/session.js";
import { SHARED_LIMITS_PREFIX } from "../server/keys.js";
import { Link } from "../server/link.js";
import { crawlDemands, domainDemand } from "./demands.js";
import { LedgerGate } from "./ledger-gate.js";
import { Ledger } from "./ledger.js";

/** The same storage, with every send also checked against other spiders', for `--shared-limits`. */
export async function shareLimits(
  url: string,
  storage: Storage,
  { log, leaseMs = LEASE_MS }: StorageSources,
): Promise<Storage> {
  const link = new Link(url, log);
  const ledger = new Ledger(link, SHARED_LIMITS_PREFIX, { ticketMs: leaseMs, reportWithinMs: 0 });
  const close = (): Promise<void> => ledger.close().then(() => link.close());
  await ledger.check().catch(async (error) => {
    await close();
    throw error;
  });

  return {
    ...storage,

    async recall(context, progress, cookies) {
      const memories = await storage.recall(context, progress, cookies);
      link.persist(context.ending.decided);
      const gate = new LedgerGate(context, {
        inner: memories.gate,
        ledger,
        demandsOf: ({ key }) => [
          domainDemand(context.settings, key),
          ...crawlDemands(context.settings),
        ],
      });
      return { ...memories, gate };
    },

    close: () => close().then(() => storage.close()),
  };
}
