import { BoundedMap } from "../../../lib/bounded-map.js";
import { TransportError } from "../../transport.js";
import { fixedAddressesOf } from "./addresses.js";
import { createResolver, type Resolver } from "./resolver.js";

/** The system's resolver does not tell an answer's own lifetime. */
const FRESH_MS = 60_000;
const MAX_HOSTS = 10_000;

/** Remembers answers, and makes one look-up serve all who ask meanwhile. */
export class DnsCache {
  readonly #resolve: Resolver;
  readonly #answers = new BoundedMap<string, { addresses: string[]; atMs: number }>(MAX_HOSTS);
  readonly #lookups = new Map<string, Promise<string[]>>();

  constructor(resolve: Resolver = createResolver()) {
    this.#resolve = resolve;
  }

  async addressesOf(hostname: string): Promise<string[]> {
    const fixed = fixedAddressesOf(hostname);
    if (fixed) return fixed;
    const known = this.#answers.get(hostname);
    if (known && performance.now() - known.atMs < FRESH_MS) return known.addresses;

    let lookup = this.#lookups.get(hostname);
    if (!lookup) {
      lookup = this.#lookUp(hostname).finally(() => this.#lookups.delete(hostname));
      this.#lookups.set(hostname, lookup);
    }
    return lookup;
  }

  async #lookUp(hostname: string): Promise<string[]> {
    try {
      const addresses = await this.#resolve(hostname);
      this.#answers.set(hostname, { addresses, atMs: performance.now() });
      return addresses;
    } catch (cause) {
      // A machine that is offline for a moment may say that no name exists. An old answer is better.
      const stale = this.#answers.get(hostname);
      if (stale) return stale.addresses;
      throw lookupError(hostname, cause as NodeJS.ErrnoException);
    }
  }
}

function lookupError(hostname: string, cause: NodeJS.ErrnoException): TransportError {
  if (cause.code === "ENOTFOUND" || cause.code === "EINVAL") {
    return new TransportError("dns", "never", `No host is named ${hostname}.`, { cause });
  }
  const message = `The look-up of ${hostname} failed (${cause.code ?? cause.message}).`;
  return new TransportError("dns", "later", message, { cause });
}
