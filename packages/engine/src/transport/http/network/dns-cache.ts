import { LRUCache } from "lru-cache";
import { atMost } from "../../../lib/at-most.js";
import { TransportError } from "../../transport.js";
import { fixedAddressesOf } from "./addresses.js";
import { createResolver, type Resolver } from "./resolver.js";

/** The system's resolver does not tell an answer's own lifetime. Browsers assume a minute too. */
const FRESH_MS = 60_000;

/** A resolver that remembers answers, and makes one look-up serve all who ask meanwhile. */
export function cachingResolver(resolve: Resolver = createResolver()): Resolver {
  const answers = new LRUCache<string, string[]>({
    ...atMost(10_000), // A few megabytes.
    ttl: FRESH_MS,
    ttlResolution: 0,
    ignoreFetchAbort: true,
    fetchMethod: (hostname, stale) =>
      resolve(hostname).catch((cause: NodeJS.ErrnoException) => {
        // A machine that is briefly offline may say that no name exists. An old answer is better.
        if (stale) return stale;
        throw lookupError(hostname, cause);
      }),
  });
  return async (hostname) => fixedAddressesOf(hostname) ?? answers.forceFetch(hostname);
}

function lookupError(hostname: string, cause: NodeJS.ErrnoException): TransportError {
  if (cause.code === "ENOTFOUND" || cause.code === "EINVAL") {
    return new TransportError("dns", "never", `No host is named ${hostname}.`, { cause });
  }
  const message = `The look-up of ${hostname} failed (${cause.code ?? cause.message}).`;
  return new TransportError("dns", "later", message, { cause });
}
