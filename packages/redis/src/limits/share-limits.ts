import type { Store, StoreOptions } from "@crawl/engine/internal";
import { LEASE_MS } from "../job/session.js";
import { SHARED_LIMITS_PREFIX } from "../server/keys.js";
import { Link } from "../server/link.js";
import { crawlDemands, domainDemand } from "./demands.js";
import { LedgerGate } from "./ledger-gate.js";
import { Ledger } from "./ledger.js";

/** The same store, with every send also checked against other spiders', for `--shared-limits`. */
export async function shareLimits(
  url: string,
  store: Store,
  { log, leaseMs = LEASE_MS }: StoreOptions,
): Promise<Store> {
  const link = new Link(url, log);
  const ledger = new Ledger(link, SHARED_LIMITS_PREFIX, { ticketMs: leaseMs, reportWithinMs: 0 });
  const close = (): Promise<void> => ledger.close().then(() => link.close());
  await ledger.check().catch(async (error) => {
    await close();
    throw error;
  });

  return {
    ...store,

    async attach(run) {
      const session = await store.attach(run);
      link.persist(run.ending.decided);
      const gate = new LedgerGate(run, {
        inner: session.gate,
        ledger,
        demandsOf: ({ key }) => [domainDemand(run.settings, key), ...crawlDemands(run.settings)],
      });
      return { ...session, gate };
    },

    close: () => close().then(() => store.close()),
  };
}
