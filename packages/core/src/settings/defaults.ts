import { SetupError } from "../setup-error.js";
import { type CheckedOverrides, DEFAULT_AUTO_THROTTLE } from "./limit-checks.js";
import { host, hostOf } from "./network-checks.js";
import type { CheckedSettings } from "./setting-checks.js";
import type { DomainSettings, Settings } from "./settings.js";

export const MAX_RESPONSE_SIZE = 64 * 2 ** 20;

const MINUTE_MS = 60_000;
const DAY_MS = 24 * 60 * MINUTE_MS;

/** Fills in what a spider left out. With `hasOwnKeys`, a key of `domains` need not be a host. */
export function withDefaults(given: CheckedSettings, name: string, hasOwnKeys: boolean): Settings {
  const { "user-agent": agentHeader, ...headers } = given.headers ?? {};
  const perDomain: DomainSettings = {
    downloadDelayMs: given.downloadDelay ?? 0,
    concurrentRequests: given.concurrentRequestsPerDomain ?? 0,
    quotas: given.rateLimitPerDomain ?? [],
    autoThrottle: given.autoThrottle ?? DEFAULT_AUTO_THROTTLE,
    headers: {},
    maxPages: given.maxPagesPerDomain ?? Infinity,
  };
  return {
    name,
    startUrls: given.startUrls ?? [],
    allowedDomains: given.allowedDomains ?? [],

    concurrentRequests: given.concurrentRequests ?? 16,
    quotas: given.rateLimit ?? [],
    perDomain,
    domains: domainsByKey(given.domains ?? [], perDomain, hasOwnKeys),
    delayJitter: given.delayJitter ?? 0,
    slowdown: {
      factor: given.slowdown?.factor ?? 0.5,
      durationMs: given.slowdown?.duration ?? 10 * MINUTE_MS,
    },
    obeyRobots: given.obeyRobots ?? true,
    maxWaitMs: given.maxWait ?? 60 * MINUTE_MS,

    userAgent: given.userAgent ?? agentHeader ?? "crawl/0.1",
    headers,
    timeoutMs: given.timeout ?? 30_000,
    maxResponseSize: given.maxResponseSize ?? MAX_RESPONSE_SIZE,
    acceptTypes: given.acceptTypes ?? [],
    maxAttempts: given.maxAttempts ?? 5,
    retryStatuses: given.retryStatuses ?? [429, 500, 502, 503, 504, 522, 524],
    maxRedirects: given.maxRedirects ?? 20,
    handleStatuses: given.handleStatuses ?? [],
    cookies: given.cookies ?? true,
    http2: given.http2 ?? true,
    proxy: given.proxy,
    tls: { ca: given.tls?.ca ?? [] },
    allowPrivateAddresses: given.allowPrivateAddresses ?? false,

    maxPages: given.maxPages ?? Infinity,
    maxItems: given.maxItems ?? Infinity,
    maxDepth: given.maxDepth ?? Infinity,
    maxTimeMs: given.maxTime ?? Infinity,
    maxErrors: given.maxErrors ?? Infinity,

    expect: { maxLost: 0.05, filled: {}, ...given.expect },
    incremental: given.incremental ? { maxAgeMs: given.incremental.maxAge ?? 30 * DAY_MS } : false,
    rememberFailuresMs: given.rememberFailures ?? 30 * DAY_MS,
    csv: { bom: false, escapeFormulas: true, ...given.csv },

    middleware: given.middleware ?? [],
    pipelines: given.pipelines ?? [],
    throttles: given.throttles ?? [],
    itemSchema: given.itemSchema,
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
      throw new SetupError(`domains names ${key} twice (ports are ignored). Merge the entries.`);
    }
    domains.set(key, overridden(perDomain, overrides));
  }
  // Where `throttleKey` gives no key, the host is looked up, however it was spelt here.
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
