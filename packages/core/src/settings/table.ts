import type { StandardSchemaV1 } from "@standard-schema/spec";
import {
  boolean,
  cap,
  type Check,
  type Checked,
  durationMs,
  listOf,
  objectOf,
  oneOrMany,
  orForever,
  positiveDurationMs,
  switchable,
  reject,
  text,
  when,
  wholeNumber,
} from "../checks/check.js";
import { isPlainObject } from "../checks/plain-object.js";
import type { SpiderSettings } from "../spider/declared-settings.js";
import type { Middleware, Pipeline } from "../spider/extensions.js";
import type { Throttle } from "../spider/throttle.js";
import { autoThrottle, domains, quotas, slowdown } from "./limit-checks.js";
import { headers, headerValue, host, httpUrl, mediaType, proxy, status } from "./network-checks.js";

/** A class passes for a function, but fails when it is called without `new`. */
function isCallable(value: unknown): boolean {
  return typeof value === "function" && !/^class\b/.test(Function.prototype.toString.call(value));
}

const middleware = when<Middleware>(isCallable, "a function (request, next) => response");

const pipeline = when<Pipeline>((value) => {
  const methods = [value?.open, value?.process, value?.close].filter((method) => method != null);
  const isMisnamed = !value?.process && (value?.processItem || value?.process_item);
  return isCallable(value) || (methods.length > 0 && methods.every(isCallable) && !isMisnamed);
}, "a function of the item, or an object with open, process or close (for a class, an instance)");

const throttle = when<Throttle>(
  (value) =>
    typeof value?.name === "string" &&
    isCallable(value.nextSendAt) &&
    [undefined, "domain", "crawl"].includes(value.scope),
  'an object with a name, nextSendAt() and, if it has a scope, "domain" or "crawl"',
);

const share = when<number>(
  (value) => typeof value === "number" && value >= 0 && value <= 1,
  "a share from 0 to 1, such as 0.05 for 5%",
);

const filled: Check<Record<string, number>> = (value, path) => {
  if (!isPlainObject(value)) reject(path, "an object such as { price: 0.95 }", value);
  const fields = Object.entries(value);
  return Object.fromEntries(fields.map(([name, least]) => [name, share(least, `${path}.${name}`)]));
};

/** How each setting is checked. */
export const SETTING_CHECKS = {
  name: text,
  startUrls: listOf(httpUrl, '["https://example.com/"]'),
  allowedDomains: listOf(host, '["example.com"]'),

  downloadDelay: durationMs,
  delayJitter: when<number>((n) => Number.isFinite(n) && n >= 0, "a fraction such as 0.5"),
  concurrentRequests: wholeNumber(1),
  concurrentRequestsPerDomain: wholeNumber(0),
  autoThrottle,
  rateLimit: quotas,
  rateLimitPerDomain: quotas,
  domains,
  slowdown,
  obeyRobots: boolean,
  maxWait: orForever(durationMs),

  userAgent: (value, path) => headerValue(text(value, path), path),
  headers,
  timeout: positiveDurationMs,
  maxResponseSize: when<number>((n) => typeof n === "number" && n >= 1, "a number of bytes"),
  acceptTypes: listOf(mediaType, '["text/html"]'),
  maxAttempts: wholeNumber(1),
  retryStatuses: listOf(status, "[500, 503]"),
  maxRedirects: wholeNumber(0),
  handleStatuses: listOf(status, "[404]"),
  cookies: when<boolean>(
    (value) => typeof value === "boolean",
    "true or false (to send cookies of your own, use this.cookieJar() in onStart)",
  ),
  http2: boolean,
  proxy,
  tls: objectOf({ ca: oneOrMany(text) }, 'an object such as { ca: "ca.pem" }'),
  allowPrivateAddresses: boolean,

  maxPages: cap(1),
  maxPagesPerDomain: cap(1),
  maxItems: cap(1),
  maxDepth: cap(0),
  maxTime: orForever(positiveDurationMs),
  maxErrors: cap(1),

  expect: objectOf(
    { maxLost: share, minItems: wholeNumber(0), maxShrink: share, filled },
    "an object such as { minItems: 50 }",
  ),
  incremental: switchable(objectOf({ maxAge: orForever(durationMs) }, "true, false or { maxAge }")),
  rememberFailures: orForever(durationMs),
  csv: objectOf({ bom: boolean, escapeFormulas: boolean }, "an object such as { bom: true }"),

  middleware: listOf(middleware, "[(request, next) => next(request)]"),
  pipelines: listOf(pipeline, "[(item) => item]"),
  throttles: listOf(throttle, "[myThrottle]"),
  itemSchema: when<StandardSchemaV1>(
    (value) => typeof value["~standard"]?.validate === "function",
    "a Standard Schema, such as one from zod, valibot or arktype",
  ),
} satisfies Record<keyof SpiderSettings, Check<unknown>>;

export type SettingName = keyof typeof SETTING_CHECKS;
export type CheckedSettings = Checked<typeof SETTING_CHECKS>;

export const SETTING_NAMES = Object.keys(SETTING_CHECKS) as SettingName[];

export function isSettingName(name: string): name is SettingName {
  return Object.hasOwn(SETTING_CHECKS, name);
}
