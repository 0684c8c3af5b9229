import { SetupError, type Spider, type SpiderSettings } from "@crawl/core";
import { isPlainObject } from "@crawl/core/internal";
import type { Pair } from "./pairs.js";

const TEXT_SETTINGS = ["name", "userAgent"];
const LIST_SEPARATORS = new Map([
  // A URL may have commas of its own.
  ["startUrls", /,\s*(?=https?:\/\/)/i],
  ["allowedDomains", /,/],
  ["acceptTypes", /,/],
  ["retryStatuses", /,/],
  ["handleStatuses", /,/],
]);
/** In `domains.example.com.rateLimit.per`, the host runs up to the first of a domain's own keys. */
const DOMAIN_PATH =
  /^domains\.(.+?)(?:\.((?:downloadDelay|concurrentRequests|rateLimit|autoThrottle|headers|maxPages)(?:\..+)?))?$/;

/** The overrides that `-s` flags stand for. A dotted name changes one key and keeps the others. */
export function settingsFrom(pairs: readonly Pair[], spider: Spider): SpiderSettings {
  const settings = new Map<string, unknown>();
  for (const [dottedName, text] of pairs) {
    const path = pathOf(dottedName);
    const [name, ...keys] = path;
    const own = (): unknown =>
      settings.has(name) ? settings.get(name) : Reflect.get(spider, name);
    const value = valueOf(path, text);
    settings.set(name, keys.length > 0 ? withValue(own(), keys, value, name) : value);
  }
  return Object.fromEntries(settings);
}

function pathOf(dottedName: string): [string, ...string[]] {
  // A field's name may have dots and brackets of its own.
  const field = /^expect\.filled\.(.+)/s.exec(dottedName)?.[1];
  if (field) return ["expect", "filled", field];
  const unbracketed = dottedName.replace(/\[["']?(.*?)["']?\]/g, ".$1");
  const [, host, keys] = DOMAIN_PATH.exec(unbracketed) ?? [];
  if (host) return ["domains", host, ...(keys?.split(".") ?? [])];
  return unbracketed.split(".") as [string, ...string[]];
}

function withValue(whole: unknown, keys: string[], value: unknown, path: string): unknown {
  const [key, ...deeper] = keys;
  if (key === undefined) return value;
  if (Array.isArray(whole)) {
    throw new SetupError(`${path} is a list. Give all of it, as JSON: -s '${path}=[…]'.`);
  }
  const object = isPlainObject(whole) ? whole : {};
  return { ...object, [key]: withValue(object[key], deeper, value, `${path}.${key}`) };
}

function valueOf(path: string[], text: string): unknown {
  const name = path.join(".");
  if (TEXT_SETTINGS.includes(name) || path.at(-2) === "headers") return text;
  if (/^\s*[[{]/.test(text)) return parseJson(name, text);
  const separator = LIST_SEPARATORS.get(name);
  if (!separator || scalarOf(text) === null) return scalarOf(text);
  return text.split(separator).filter(Boolean).map(scalarOf);
}

function scalarOf(untrimmed: string): unknown {
  const text = untrimmed.trim();
  if (/^(true|false|null)$/i.test(text)) return JSON.parse(text.toLowerCase());
  return text === "" || Number.isNaN(Number(text)) ? text : Number(text);
}

function parseJson(name: string, text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    throw new SetupError(
      `The value of -s ${name} is not JSON. Quote it whole, as in ` +
        `-s 'rateLimit={"requests":5,"per":"1s"}', or set one key: -s rateLimit.requests=5.`,
    );
  }
}
