// Every setting, with its check and its default. To add one, declare its type in
// spider/declared-settings.ts and give it a row here. The engine's `Settings` follows from the rows.

import type { StandardSchemaV1 } from "@standard-schema/spec";
import {
  boolean,
  byteCount,
  cap,
  type Check,
  durationMs,
  listOf,
  mapped,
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
import { renderOptions } from "../request/render-options.js";
import type { SpiderSettings } from "../spider/declared-settings.js";
import type { Expectations } from "../spider/expectations.js";
import type { Middleware, Pipeline } from "../spider/extensions.js";
import type { Throttle } from "../spider/throttle.js";
import { autoThrottle, domains, quotas, slowdown } from "./limit-checks.js";
import { headers, headerValue, host, httpUrl, mediaType, proxy, status } from "./network-checks.js";

/** Above the 50 MB that a sitemap may be, the largest file that an ordinary crawl reads. */
export const MAX_RESPONSE_SIZE = 64 * 2 ** 20;
const THIRTY_DAYS_MS = 30 * 86_400_000;

/** A class is a function too, but calling it without `new` throws. */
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

/** The defaults of `minItems` and `maxShrink` depend on the run, and are not filled in. */
const expect: Check<Expectations & Required<Pick<Expectations, "maxLost" | "filled">>> = mapped(
  objectOf(
    { maxLost: share, minItems: wholeNumber(0), maxShrink: share, filled },
    "an object such as { minItems: 50 }",
  ),
  (given) => ({ maxLost: 0.05, filled: {}, ...given }),
);

const incremental = mapped(
  objectOf({ maxAge: orForever(durationMs) }, "true, false or { maxAge }"),
  ({ maxAge = THIRTY_DAYS_MS }) => ({ maxAgeMs: maxAge }),
);

const csv = mapped(
  objectOf({ bom: boolean, escapeFormulas: boolean }, "an object such as { bom: true }"),
  (given) => ({ bom: false, escapeFormulas: true, ...given }),
);

const tls = mapped(
  objectOf({ ca: oneOrMany(text) }, 'an object such as { ca: "ca.pem" }'),
  ({ ca = [] }) => ({ ca }),
);

const cookies = when<boolean>(
  (value) => typeof value === "boolean",
  "true or false (to send cookies of your own, use this.cookieJar() in onStart)",
);

const jitter = when<number>((n) => Number.isFinite(n) && n >= 0, "a fraction such as 0.5");

const userAgent: Check<string> = (value, path) => headerValue(text(value, path), path);

const itemSchema = when<StandardSchemaV1>(
  (value) => typeof value["~standard"]?.validate === "function",
  "a Standard Schema, such as one from zod, valibot or arktype",
);

const itemKey = when<NonNullable<SpiderSettings["itemKey"]>>((value) => {
  const names = [value].flat();
  const areNames = names.length > 0 && names.every((name) => name && typeof name === "string");
  return areNames || isCallable(value);
}, 'a field such as "sku", a list of fields, or a function of the item');

export interface Row {
  check: Check<unknown>;
  /** Written as a user would write it, since it goes through the check too. */
  default?: unknown;
  /** The engine's name for the checked value, if that differs. */
  as?: string;
  /** It limits speed or scope, so a field that misspells it is an error and not a warning. */
  restrains?: true;
}

export const SETTINGS = {
  name: { check: text },
  startUrls: { check: listOf(httpUrl, '["https://example.com/"]'), default: [] },
  allowedDomains: { check: listOf(host, '["example.com"]'), default: [], restrains: true },

  downloadDelay: { check: durationMs, default: 0, restrains: true },
  delayJitter: { check: jitter, default: 0 },
  concurrentRequests: { check: wholeNumber(1), default: 16, restrains: true },
  concurrentRequestsPerDomain: { check: wholeNumber(0), default: 0, restrains: true },
  autoThrottle: { check: autoThrottle, default: true, restrains: true },
  rateLimit: { check: quotas, default: [], as: "quotas", restrains: true },
  rateLimitPerDomain: { check: quotas, default: [], restrains: true },
  domains: { check: domains, default: {}, restrains: true },
  slowdown: { check: slowdown, default: {} },
  obeyRobots: { check: boolean, default: true },
  maxWait: { check: orForever(durationMs), default: "1h", as: "maxWaitMs" },

  userAgent: { check: userAgent },
  headers: { check: headers, default: {} },
  timeout: { check: positiveDurationMs, default: "30s", as: "timeoutMs" },
  maxResponseSize: { check: byteCount, default: MAX_RESPONSE_SIZE },
  acceptTypes: { check: listOf(mediaType, '["text/html"]'), default: [] },
  maxAttempts: { check: wholeNumber(1), default: 5 },
  retryStatuses: {
    check: listOf(status, "[500, 503]"),
    default: [408, 429, 500, 502, 503, 504, 520, 521, 522, 523, 524, 525, 530],
  },
  maxRedirects: { check: wholeNumber(0), default: 20 },
  handleStatuses: { check: listOf(status, "[404]"), default: [] },
  cookies: { check: cookies, default: true },
  http2: { check: boolean, default: true },
  proxy: { check: proxy },
  tls: { check: tls, default: {} },
  allowPrivateAddresses: { check: boolean, default: false },
  rendering: { check: renderOptions, default: false },

  maxPages: { check: cap(1), default: Infinity, restrains: true },
  maxPagesPerDomain: { check: cap(1), default: Infinity, restrains: true },
  maxItems: { check: cap(1), default: Infinity, restrains: true },
  maxDepth: { check: cap(0), default: Infinity, restrains: true },
  maxTime: {
    check: orForever(positiveDurationMs),
    default: Infinity,
    as: "maxTimeMs",
    restrains: true,
  },
  maxErrors: { check: cap(1), default: Infinity },

  expect: { check: expect, default: {} },
  incremental: { check: switchable(incremental), default: false },
  rememberFailures: { check: orForever(durationMs), default: "30d", as: "rememberFailuresMs" },
  csv: { check: csv, default: {} },

  middleware: { check: listOf(middleware, "[(request, next) => next(request)]"), default: [] },
  pipelines: { check: listOf(pipeline, "[(item) => item]"), default: [] },
  throttles: { check: listOf(throttle, "[myThrottle]"), default: [], restrains: true },
  itemSchema: { check: itemSchema },
  itemKey: { check: itemKey },
} as const satisfies Record<keyof SpiderSettings, Row>;

type Table = typeof SETTINGS;
export type SettingName = keyof Table;

type EngineName<Name extends SettingName> = Table[Name] extends { as: string }
  ? Table[Name]["as"]
  : Name;

/** What the checks give, under the engine's names. A setting with no default may be `undefined`. */
export type CheckedSettings = {
  [Name in SettingName as EngineName<Name>]:
    | ReturnType<Table[Name]["check"]>
    | (Table[Name] extends { default: unknown } ? never : undefined);
};

export const SETTING_NAMES = Object.keys(SETTINGS) as SettingName[];

export function isSettingName(name: string): name is SettingName {
  return Object.hasOwn(SETTINGS, name);
}

export function checkPipelines(value: unknown): readonly Pipeline[] {
  return SETTINGS.pipelines.check(value, "pipelines");
}

export function isRestraint(name: string): boolean {
  return isSettingName(name) && "restrains" in SETTINGS[name];
}
