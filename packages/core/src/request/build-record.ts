import {
  boolean,
  byteCount,
  type Check,
  listOf,
  positiveDurationMs,
  unknownName,
  when,
} from "../checks/check.js";
import { HEADER_NAME, HEADER_VALUE, isHttpUrl } from "../checks/http-syntax.js";
import { foldName } from "../checks/nearest-name.js";
import { isPlainObject } from "../checks/plain-object.js";
import { redactUrl } from "../checks/redact.js";
import { stringifyJson } from "../json/exact-json.js";
import { renderOptions } from "./render-options.js";
import type { Fields, RequestOptions } from "./request-options.js";
import { ACCEPT_JSON, type KeptOptions, type RequestRecord } from "./request-record.js";
import { saveToPath } from "./save-to.js";

const string = when<string>((value) => typeof value === "string", "a string");
const handler = when(
  (value) => typeof value === "string" || typeof value === "function",
  "a method of the spider or its name",
);
const httpMethod = when<string>(
  (value) => typeof value === "string" && /^[A-Za-z-]+$/.test(value),
  'an HTTP method such as "GET" or "POST"',
);
const mediaTypes = when<string>(
  (value) => typeof value === "string" && value.includes("/"),
  '"json" or a media type such as "text/csv"',
);

/** The options that a record keeps as they were given. */
const KEPT_OPTIONS: Record<string, Check<unknown>> = {
  callback: handler,
  errback: handler,
  meta: (value) => value,
  priority: when(Number.isFinite, "a number"),
  dontFilter: boolean,
  retry: boolean,
  maxResponseSize: byteCount,
  acceptTypes: listOf(string, '["text/html"]'),
  handleStatuses: listOf(when(Number.isInteger, "an HTTP status such as 404"), "[404]"),
  encoding: when((value) => typeof value === "string", 'a label such as "shift_jis"'),
  proxy: when((value) => value === false || URL.canParse(value), "a proxy's URL or false"),
  cookieJar: when((value) => value === false || typeof value === "string", "a name or false"),
  render: renderOptions,
  saveTo: saveToPath,
  lastmod: string,
  label: string,
} satisfies Record<keyof KeptOptions | "callback" | "errback", Check<unknown>>;

/** The options that `buildRecord` turns into something else. */
const CONVERTED_OPTIONS = [
  "method",
  "headers",
  "accept",
  "query",
  "body",
  "json",
  "form",
  "timeout",
];

const SCRAPY_OPTIONS = new Map([
  ["cookies", 'headers: { cookie: "name=value" }, or this.cookieJar().set()'],
  ["cbkwargs", "meta"],
  ["formdata", "form"],
  ["dontfilter", "dontFilter"],
]);

/** Checks a URL and options, and turns them into a record. `base` supplies what they leave out. */
export function buildRecord(
  url: URL | string,
  options?: RequestOptions,
  base?: RequestRecord,
): RequestRecord {
  const record: RequestRecord = { ...base, url: httpUrl(url, options?.query) };
  if (!options) return record;
  if (typeof options !== "object") {
    throw new TypeError(
      "A Request's options must be an object, as in { callback: this.parseItem }.",
    );
  }

  const { method, headers, accept, query: _query, body, json, form, timeout, ...kept } = options;
  for (const [name, value] of Object.entries(kept)) {
    checkOption(name, value);
    if (value !== undefined) Object.assign(record, { [name]: value });
  }
  // As in Scrapy, so that one object can be changed and given again in a loop.
  if (kept.meta) record.meta = shallowCopy(kept.meta);
  if (timeout !== undefined) record.timeoutMs = positiveDurationMs(timeout, "A Request's timeout");

  const payload = payloadOf({ body, json, form });
  if (payload) record.body = Buffer.from(payload.content as string);
  if (payload?.type) record.headers = { ...record.headers, "content-type": payload.type };
  if (json !== undefined) record.prefersJson = true;
  else if (payload) delete record.prefersJson;
  if (accept !== undefined) {
    const types = accept === "json" ? ACCEPT_JSON : mediaTypes(accept, "A Request's accept");
    record.headers = { ...record.headers, ...headerValues({ accept: types }) };
  }
  if (headers) record.headers = { ...record.headers, ...headerValues(headers) };
  if (method !== undefined) record.method = httpMethod(method, "A Request's method").toUpperCase();
  else if (payload) record.method ??= "POST";
  if (record.saveTo && record.method === "HEAD")
    throw new TypeError("A HEAD request gets no body, so it cannot have saveTo.");
  return record;
}

/** An instance of a class is shared as it is, since a copy would lose its private state. */
export function shallowCopy(meta: object): object {
  if (Array.isArray(meta)) return [...meta];
  const prototype = Object.getPrototypeOf(meta);
  return prototype === Object.prototype || prototype === null ? { ...meta } : meta;
}

/** Throws for an unknown name or a bad value. */
function checkOption(name: string, value: unknown): void {
  if (!Object.hasOwn(KEPT_OPTIONS, name)) {
    const ours = SCRAPY_OPTIONS.get(foldName(name));
    if (ours) throw new TypeError(`A Request has no option "${name}". Use ${ours}.`);
    throw unknownName("A Request", "option", name, [
      ...CONVERTED_OPTIONS,
      ...Object.keys(KEPT_OPTIONS),
    ]);
  }
  const check = KEPT_OPTIONS[name]!;
  if (value !== undefined) check(value, `A Request's ${name}`);
  else if (check === handler) {
    // A misspelt `this.parseProdcut` is undefined, and its pages would go to parse() unnoticed.
    throw new TypeError(
      `The ${name} is undefined. Check the spelling of the method's name, or leave ${name} out.`,
    );
  }
}

function httpUrl(text: URL | string, query: Fields | undefined): string {
  if (isPlainObject(text)) {
    throw new TypeError("A Request takes its URL first, as in new Request(url, { callback }).");
  }
  const url = URL.parse(String(text));
  if (!isHttpUrl(url)) {
    throw new TypeError(
      `${JSON.stringify(redactUrl(String(text)))} is not an http(s) URL. ` +
        "Begin it with https://, or use response.follow() for a link on a page.",
    );
  }
  // Appended as text: `searchParams` would write the rest of the query again, in its own way.
  const added = query && encodeFields(query, "query");
  if (added) url.search = url.search ? `${url.search}&${added}` : added;
  return url.href;
}

function payloadOf({
  body,
  json,
  form,
}: RequestOptions): { content: string | Uint8Array; type?: string } | undefined {
  if ([body, json, form].filter((given) => given !== undefined).length > 1) {
    throw new TypeError("A Request has one body: give only one of body, json and form.");
  }
  if (json !== undefined) return { content: stringifyJson(json), type: "application/json" };
  if (form)
    return { content: encodeFields(form, "form"), type: "application/x-www-form-urlencoded" };
  if (body === undefined) return undefined;
  if (typeof body === "string" || body instanceof Uint8Array) return { content: body };
  throw new TypeError(
    "A Request's body must be a string or bytes. For an object, use json or form.",
  );
}

/** A header whose value is missing is left out, where `Headers` would send "undefined". */
export function headerValues(headers: Headers | Record<string, string>): Record<string, string> {
  const pairs =
    Symbol.iterator in Object(headers) ? [...(headers as Headers)] : Object.entries(headers);
  const given = pairs.filter(([, value]) => value != null);
  // The errors of `Headers` would quote the value, which may be a credential.
  for (const [name, value] of given) {
    if (!HEADER_NAME.test(name))
      throw new TypeError("A header's name must be letters, digits and hyphens, with no colon.");
    if (!HEADER_VALUE.test(String(value).trim())) {
      throw new TypeError(
        `The header "${name}" holds a line break or another character that a header cannot carry. ` +
          "Remove it, or percent-encode the value.",
      );
    }
  }
  return Object.fromEntries(new Headers(given));
}

function encodeFields(fields: Fields, option: string): string {
  if (fields instanceof URLSearchParams) return fields.toString();
  if (Symbol.iterator in Object(fields) || typeof fields !== "object") {
    throw new TypeError(
      `A Request's ${option} must be an object such as { page: 2 }, or URLSearchParams.`,
    );
  }
  const encoded = new URLSearchParams();
  for (const [name, values] of Object.entries(fields)) {
    for (const value of [values ?? []].flat()) {
      if (isPlainObject(value)) {
        throw new TypeError(
          `A Request's ${option}.${name} is an object. Give it as text, such as by JSON.stringify().`,
        );
      }
      encoded.append(name, String(value));
    }
  }
  return encoded.toString();
}
