import { LRUCache } from "lru-cache";
import type { Claim } from "./link.js";
import type { Member } from "./member.js";
import { type DomainParts, SharedDomain } from "./shared-domain.js";
import { decodeTerms, type Terms } from "./terms.js";

const FIRST_SWEEP_AT = 5000;
/** Of the hosts and the forgotten domains, the most recent are remembered. */
const MOST_REMEMBERED = 50_000;

/** The domains that the crawls use. Idle ones are forgotten, so that broad crawls stay small. */
export class SharedDomains {
  readonly #byKey = new Map<string, SharedDomain>();
  /** `domains` and `throttleKey` can make each crawl group a host in its own way. */
  readonly #keysOfHost = new LRUCache<string, string[]>({ max: MOST_REMEMBERED });
  readonly #termsOfForgotten = new LRUCache<string, Terms>({ max: MOST_REMEMBERED });
  #sweepAt = FIRST_SWEEP_AT;

  constructor(private readonly parts: DomainParts) {}

  get size(): number {
    return this.#byKey.size;
  }

  /** Records the crawl's terms. Gives its own domain, and then the others that the host is in. */
  claim(member: Member, { domain: key, host, terms }: Claim): SharedDomain[] {
    if (this.#byKey.size >= this.#sweepAt) this.#sweep();
    const own = this.#domainOf(key);
    own.declare(member, decodeTerms(terms));
    if (host === undefined) return [own];
    let keys = this.#keysOfHost.get(host);
    if (!keys?.includes(key)) this.#keysOfHost.set(host, (keys = [...(keys ?? []), key]));
    const others = keys
      .filter((other) => other !== key)
      .map((other) => this.#domainOf(other))
      .filter((other) => other.admit(member));
    return [own, ...others];
  }

  #domainOf(key: string): SharedDomain {
    let domain = this.#byKey.get(key);
    if (!domain) {
      domain = new SharedDomain(key, this.parts, this.#termsOfForgotten.get(key));
      this.#termsOfForgotten.delete(key);
      this.#byKey.set(key, domain);
    }
    return domain;
  }

  #sweep(): void {
    const nowMs = this.parts.clock.now();
    for (const domain of this.#byKey.values()) {
      if (!domain.isIdle(nowMs)) continue;
      domain.forget();
      this.#byKey.delete(domain.key);
      this.#termsOfForgotten.set(domain.key, domain.terms);
    }
    this.#sweepAt = Math.max(FIRST_SWEEP_AT, 1.5 * this.#byKey.size);
  }
}
