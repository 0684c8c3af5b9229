import ms, { type StringValue } from "ms";
import { type HeaderTime, type HeaderValues, parseAmount, parseTime } from "./times.js";

/** What one response says about one allowance of requests. */
export interface BudgetReading {
  /** Tells a site's budgets apart. */
  key: string;
  remaining: number;
  limit: number | undefined;
  reset: HeaderTime | undefined;
  windowMs: number | undefined;
}

/** A quota that a site states. */
export interface Policy {
  requests: number;
  perMs: number;
}

/** One member of a list such as `"burst";q=100;w=60, "daily";q=1000`. */
interface Member {
  value: string;
  parameters: Map<string, string>;
}

type Role = "limit" | "remaining" | "used" | "reset" | "reset-after" | "policy";
/** The headers that describe one budget, by role. */
type Family = Partial<Record<Role, string>>;

/** These bound the work and the state that a site can cause. */
export const MOST_BUDGETS = 8;
const LONGEST_NAME = 80;
const LONGEST_VALUE = 1000;

const NAME = /^(.*)rate-?limit-(.*?)(limit|remaining|used|reset-after|reset|policy)(-.*)?$/;
const NOT_REQUESTS = /token|byte|complexity|concurren/;
const WINDOW_IN_NAME = /second|minute|hour|da(?:y|ily)/;

/** Reads `X-RateLimit-*` in its dialects and every generation of the IETF `RateLimit` fields. */
export function readBudgets(headers: HeaderValues): BudgetReading[] {
  const readings: Partial<BudgetReading>[] = [];
  let families: Map<string, Family> | undefined;
  for (const name in headers) {
    if (!name.includes("limit") || name.length > LONGEST_NAME) continue;
    const value = headers[name];
    if (value === undefined || value.length > LONGEST_VALUE) continue;
    if (name === "ratelimit") readings.push(...fromField(value, headers["ratelimit-policy"]));
    if (name.endsWith("-call-limit")) readings.push(fromFraction(name, value));
    const [, vendor, before, role, after = ""] = NAME.exec(name) ?? [];
    if (!role) continue;
    const key = `${vendor}ratelimit-${before}*${after}`;
    (families ??= new Map()).set(key, { ...families.get(key), [role]: value });
  }
  const resource = headers["x-ratelimit-resource"] ?? headers["x-ratelimit-bucket"] ?? "";
  for (const [name, family] of families ?? []) {
    if (NOT_REQUESTS.test(name)) continue;
    const key = `${name} ${resource.slice(0, LONGEST_NAME)}`;
    readings.push({ key, ...fromFamily(name, family) });
  }
  return readings.filter(isUsable).slice(0, MOST_BUDGETS);
}

/** The quotas of a response that does not say what remains. Nothing, if it states no quota. */
export function readBarePolicies(headers: HeaderValues): Policy[] | undefined {
  const field =
    headers["ratelimit-policy"] ??
    headers["x-ratelimit-policy"] ??
    headers["ratelimit-limit"] ??
    headers["x-ratelimit-limit"];
  if (field === undefined) return undefined;
  if (readBudgets(headers).length > 0) return [];
  return membersOf(field)
    .flatMap(({ value, parameters }) => {
      const requests = countOf(parameters.get("q") ?? value);
      const perMs = windowOf(parameters);
      return requests && perMs && countsRequests(parameters) ? [{ requests, perMs }] : [];
    })
    .slice(0, MOST_BUDGETS);
}

function countsRequests(policy: Member["parameters"] | undefined): boolean {
  return /^"?requests"?$/.test(policy?.get("qu") ?? "requests");
}

/** A limit of 0 is how some sites write "unlimited". */
function isUsable(reading: Partial<BudgetReading>): reading is BudgetReading {
  return reading.remaining !== undefined && reading.limit !== 0;
}

/** The dialects that have a header for each figure: `-Limit`, `-Remaining`, `-Reset`. */
function fromFamily(name: string, family: Family): Partial<BudgetReading> {
  const limits = membersOf(family.limit);
  const used = countOf(family.used);
  let limit = countOf(limits[0]?.value);
  let remaining = countOf(membersOf(family.remaining)[0]?.value);
  if (used !== undefined && remaining !== undefined) limit ??= used + remaining;
  if (used !== undefined && limit !== undefined) remaining ??= Math.max(0, limit - used);
  const unit = WINDOW_IN_NAME.exec(name)?.[0].replace("daily", "day");
  const namedWindowMs = unit ? ms(`1 ${unit}` as StringValue) : undefined;
  return {
    remaining,
    limit,
    reset: parseTime(family["reset-after"]) ?? parseTime(family.reset),
    windowMs: windowFor(limit, [...limits, ...membersOf(family.policy)]) ?? namedWindowMs,
  };
}

/** `RateLimit` itself: a dictionary in draft 7, and since then a list of named policies. */
function fromField(field: string, policyField: string | undefined): Partial<BudgetReading>[] {
  const members = membersOf(field);
  const policies = membersOf(policyField);
  const dictionary = pairsOf(members.map(({ value }) => value));
  if (dictionary.has("remaining")) {
    const limit = countOf(dictionary.get("limit"));
    const remaining = countOf(dictionary.get("remaining"));
    const reset = parseTime(dictionary.get("reset"));
    return [{ key: "ratelimit", remaining, limit, reset, windowMs: windowFor(limit, policies) }];
  }
  return members.map(({ value: name, parameters }) => {
    const policy = policies.find(({ value }) => value === name)?.parameters;
    if (!countsRequests(policy)) return {};
    return {
      key: `ratelimit ${name.slice(0, LONGEST_NAME)}`,
      remaining: countOf(parameters.get("r")),
      limit: countOf(policy?.get("q")),
      reset: parseTime(parameters.get("t")),
      windowMs: policy && windowOf(policy),
    };
  });
}

/** Shopify's "32/40": what is used, and the capacity. */
function fromFraction(key: string, value: string): Partial<BudgetReading> {
  const [used, limit] = value.split("/", 2).map(countOf);
  if (used === undefined || limit === undefined) return {};
  return { key, limit, remaining: Math.max(0, limit - used) };
}

function windowFor(limit: number | undefined, policies: Member[]): number | undefined {
  return policies
    .filter(({ value }) => countOf(value) === limit)
    .map(({ parameters }) => windowOf(parameters))
    .find((windowMs) => windowMs !== undefined);
}

function windowOf(parameters: Map<string, string>): number | undefined {
  const seconds = parseAmount(parameters.get("w") ?? parameters.get("window"));
  return seconds ? seconds * 1000 : undefined;
}

function membersOf(field = ""): Member[] {
  return splitOutsideQuotes(field.slice(0, LONGEST_VALUE), /(?:"[^"]*"|[^,])+/g).map((member) => {
    const [value = "", ...parameters] = splitOutsideQuotes(member, /(?:"[^"]*"|[^;])+/g);
    return { value, parameters: pairsOf(parameters) };
  });
}

function splitOutsideQuotes(text: string, part: RegExp): string[] {
  return (text.match(part) ?? []).map((piece) => piece.trim());
}

function pairsOf(pairs: string[]): Map<string, string> {
  return new Map(
    pairs.map((pair) => {
      const [name = "", value = ""] = pair.split("=", 2);
      return [name.trim().toLowerCase(), value.trim()];
    }),
  );
}

function countOf(text: string | undefined): number | undefined {
  const amount = parseAmount(text);
  return amount === undefined ? undefined : Math.floor(amount);
}
