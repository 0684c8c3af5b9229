import type { StandardSchemaV1 } from "@standard-schema/spec";
import type { Expectations } from "../spider/expectations.js";
import type { Middleware, Pipeline } from "../spider/extensions.js";
import type { Throttle } from "../spider/throttle.js";

export interface Quota {
  requests: number;
  perMs: number;
  burst?: number;
}

export interface AutoThrottleSettings {
  startDelayMs?: number;
  maxDelayMs: number;
  targetConcurrency?: number;
}

/** Everything that applies to one domain, its overrides merged in. */
export interface DomainSettings {
  downloadDelayMs: number;
  concurrentRequests: number;
  quotas: readonly Quota[];
  autoThrottle: AutoThrottleSettings | false;
  /** The domain's own, apart from the spider's, whose credentials must not reach every domain. */
  headers: Readonly<Record<string, string>>;
  maxPages: number;
}

/**
 * A spider's settings once checked. Defaults are filled in, times are milliseconds, an absent cap
 * is `Infinity`, header names are lower-case, and host names are as `URL.hostname` gives them.
 */
export interface Settings {
  name: string;
  startUrls: readonly string[];
  allowedDomains: readonly string[];

  concurrentRequests: number;
  quotas: readonly Quota[];
  /** For each domain that is not in `domains`. */
  perDomain: DomainSettings;
  domains: ReadonlyMap<string, DomainSettings>;
  delayJitter: number;
  slowdown: { factor: number; durationMs: number };
  obeyRobots: boolean;
  maxWaitMs: number;

  userAgent: string;
  headers: Readonly<Record<string, string>>;
  timeoutMs: number;
  maxResponseSize: number;
  acceptTypes: readonly string[];
  maxAttempts: number;
  retryStatuses: readonly number[];
  maxRedirects: number;
  handleStatuses: readonly number[];
  cookies: boolean;
  http2: boolean;
  /** `undefined` leaves the choice to the environment. */
  proxy: string | false | undefined;
  tls: { ca: readonly string[] };
  allowPrivateAddresses: boolean;

  maxPages: number;
  maxItems: number;
  maxDepth: number;
  maxTimeMs: number;
  maxErrors: number;

  /** The defaults of `minItems` and `maxShrink` depend on the run, and are not filled in. */
  expect: Expectations & Required<Pick<Expectations, "maxLost" | "filled">>;
  incremental: { maxAgeMs: number } | false;
  rememberFailuresMs: number;
  csv: { bom: boolean; escapeFormulas: boolean };

  middleware: readonly Middleware[];
  pipelines: readonly Pipeline[];
  throttles: readonly Throttle[];
  itemSchema: StandardSchemaV1 | undefined;
}

/** What applies to one domain: its entry in `domains`, or else what applies to any. */
export function settingsFor({ domains, perDomain }: Settings, domain: string): DomainSettings {
  return domains.get(domain) ?? perDomain;
}
