import { BadValueError } from "../checks/check.js";
import type { AutoThrottleSettings, CheckedOverrides, Quota } from "./limit-checks.js";
import { host, hostOf } from "./network-checks.js";
import type { CheckedSettings } from "./table.js";

/** Everything that applies to one domain, its overrides merged in. */
export interface DomainSettings {
  downloadDelayMs: number;
  concurrentRequests: number;
  quotas: readonly Quota[];
  autoThrottle: AutoThrottleSettings | false;
  /** This domain's only. The spider's are kept apart: their credentials are not for every host. */
  headers: Readonly<Record<string, string>>;
  maxPages: number;
}

type PerDomainName =
  | "downloadDelay"
  | "concurrentRequestsPerDomain"
  | "rateLimitPerDomain"
  | "autoThrottle"
  | "maxPagesPerDomain";

/**
 * A spider's settings once checked. Defaults are filled in, times are milliseconds, an absent cap
 * is `Infinity`, header names are lower-case, and host names are as `URL.hostname` gives them.
 */
export interface Settings extends Omit<CheckedSettings, PerDomainName | "domains"> {
  name: string;
  userAgent: string;
  /** For each domain that is not in `domains`. */
  perDomain: DomainSettings;
  domains: ReadonlyMap<string, DomainSettings>;
}

/** What applies to one domain: its entry in `domains`, or else what applies to any. */
export function settingsFor({ domains, perDomain }: Settings, domain: string): DomainSettings {
  return domains.get(domain) ?? perDomain;
}

/** Joins the settings that depend on each other. With `hasOwnKeys`, a domain need not be a host. */
export function combine(checked: CheckedSettings, name: string, hasOwnKeys: boolean): Settings {
  const {
    downloadDelay: downloadDelayMs,
    concurrentRequestsPerDomain: concurrentRequests,
    rateLimitPerDomain: quotas,
    autoThrottle,
    maxPagesPerDomain: maxPages,
    ...crawlWide
  } = checked;
  const perDomain = {
    downloadDelayMs,
    concurrentRequests,
    quotas,
    autoThrottle,
    headers: {},
    maxPages,
  };
  const { "user-agent": agentHeader, ...headers } = checked.headers;
  return {
    ...crawlWide,
    name,
    userAgent: checked.userAgent ?? agentHeader ?? "crawl/0.2",
    headers,
    perDomain,
    domains: domainsByKey(checked.domains, perDomain, hasOwnKeys),
  };
}

function domainsByKey(
  entries: [string, CheckedOverrides][],
  perDomain: DomainSettings,
  hasOwnKeys: boolean,
): Map<string, DomainSettings> {
  const domains = new Map<string, DomainSettings>();
  for (const [written, overrides] of entries) {
    const key = hasOwnKeys ? written : host(written, "Each key of domains");
    if (domains.has(key)) {
      throw new BadValueError(`domains names ${key} twice (ports are ignored). Merge the entries.`);
    }
    domains.set(key, overridden(perDomain, overrides));
  }
  // When `throttleKey` gives no key the engine looks up the bare host, so list it that way too.
  for (const [key, settings] of domains) {
    const hostname = hostOf(key);
    if (hostname && !domains.has(hostname)) domains.set(hostname, settings);
  }
  return domains;
}

function overridden(base: DomainSettings, overrides: CheckedOverrides): DomainSettings {
  return {
    downloadDelayMs: overrides.downloadDelay ?? base.downloadDelayMs,
    concurrentRequests: overrides.concurrentRequests ?? base.concurrentRequests,
    quotas: overrides.rateLimit ?? base.quotas,
    autoThrottle: overrides.autoThrottle ?? base.autoThrottle,
    headers: overrides.headers ?? {},
    maxPages: overrides.maxPages ?? base.maxPages,
  };
}
