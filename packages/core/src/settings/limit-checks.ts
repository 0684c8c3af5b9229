import {
  BadValueError,
  cap,
  type Check,
  durationMs,
  mapped,
  objectOf,
  oneOrMany,
  positiveDurationMs,
  reject,
  switchable,
  when,
  wholeNumber,
} from "../checks/check.js";
import { isPlainObject } from "../checks/plain-object.js";
import { headers } from "./network-checks.js";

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

const QUOTA = 'an object such as { requests: 60, per: "1m" }';
const quotaKeys = objectOf(
  { requests: wholeNumber(1), per: positiveDurationMs, burst: wholeNumber(1) },
  QUOTA,
);

export const quotas = oneOrMany<Quota>((value, path) => {
  const { requests, per: perMs, burst } = quotaKeys(value, path);
  if (requests && perMs) return { requests, perMs, ...(burst && { burst }) };
  throw new BadValueError(`${path} lacks "${requests ? "per" : "requests"}". Give ${QUOTA}.`);
});

const autoThrottleKeys = objectOf(
  {
    startDelay: durationMs,
    maxDelay: durationMs,
    targetConcurrency: when<number>((n) => Number.isFinite(n) && n > 0, "a number above 0"),
  },
  "true, false or { startDelay, maxDelay, targetConcurrency }",
);

export const autoThrottle = switchable<AutoThrottleSettings>((value, path) => {
  const { startDelay, maxDelay, targetConcurrency } = autoThrottleKeys(value, path);
  const maxDelayMs = maxDelay ?? 60_000;
  if (startDelay !== undefined && startDelay > maxDelayMs) {
    throw new BadValueError(
      `${path}.startDelay (${startDelay / 1000} s) is above maxDelay (${maxDelayMs / 1000} s). ` +
        "Lower the one or raise the other.",
    );
  }
  return { startDelayMs: startDelay, maxDelayMs, targetConcurrency };
});

const slowdownKeys = objectOf(
  {
    factor: when<number>(
      (factor) => typeof factor === "number" && factor > 0 && factor <= 1,
      "above 0 and at most 1 (0.5 halves the rate)",
    ),
    duration: durationMs,
  },
  'an object such as { factor: 0.5, duration: "10m" }',
);

export const slowdown = mapped(slowdownKeys, ({ factor = 0.5, duration = 600_000 }) => ({
  factor,
  durationMs: duration,
}));

const domainOverrides = objectOf(
  {
    downloadDelay: durationMs,
    concurrentRequests: wholeNumber(0),
    rateLimit: quotas,
    autoThrottle,
    headers,
    maxPages: cap(1),
  },
  "an object such as { downloadDelay: 2 }",
);

export type CheckedOverrides = ReturnType<typeof domainOverrides>;

export const domains: Check<[key: string, overrides: CheckedOverrides][]> = (value, path) => {
  if (!isPlainObject(value)) {
    const hint = Array.isArray(value) ? " (the hosts to stay on go in allowedDomains)" : "";
    reject(path, `an object such as { "example.com": { downloadDelay: 2 } }${hint}`, value);
  }
  return Object.entries(value).map(([key, entry]) => [
    key,
    domainOverrides(entry, `${path}["${key}"]`),
  ]);
};
