import { redactUrl, type RequestRecord } from "@crawl/core/internal";
import { DevalueError, parse, stringify } from "devalue";

const SAVABLE = "plain objects, arrays, strings, numbers, Date, Map, Set, BigInt, URL and bytes";

// Left to itself, devalue would save all of the shared pool that a small Buffer is a view of.
const REDUCERS = {
  Buffer: (value: unknown) => Buffer.isBuffer(value) && [value.toString("base64")],
};
const REVIVERS = { Buffer: ([base64]: [string]) => Buffer.from(base64, "base64") };

/** An instance of a subclass would come back as its built-in base, so it counts as any other. */
function tagOf(value: object): string {
  const tag = Object.prototype.toString.call(value).slice(8, -1);
  const className = Object.getPrototypeOf(value)?.constructor?.name;
  return tag.split(".").at(-1) === className ? tag : "Object";
}

/** A request as text: a JSON object if that is exact, as it is for a plain link, or else a value. */
export function encodeRecord(record: RequestRecord): string {
  for (const role of ["callback", "errback"] as const) {
    if (typeof record[role] !== "function") continue;
    throw new TypeError(
      `The request for ${redactUrl(record.url)} cannot be saved: its ${role} is not a method of the spider. ` +
        `Make it one, write ${role}: this.itsName, and pass what it needs in meta.`,
    );
  }
  if (fitsJson(record)) return JSON.stringify(record);
  return encode(record, `The request for ${redactUrl(record.url)}`, "request");
}

export function decodeRecord(text: string): RequestRecord {
  return text.startsWith("{") ? JSON.parse(text) : decodeValue(text);
}

/** Text from which `decodeValue` makes an exact copy. `what` is the value's name in an error. */
export function encodeValue(value: unknown, what: string): string {
  return encode(value, what, what);
}

export function decodeValue(text: string): any {
  return parse(text, REVIVERS);
}

function fitsJson({ meta, body, timeoutMs, maxResponseSize, notBeforeMs }: RequestRecord): boolean {
  if (meta !== undefined || body !== undefined) return false;
  return timeoutMs !== Infinity && maxResponseSize !== Infinity && notBeforeMs !== Infinity;
}

function encode(value: unknown, subject: string, root: string): string {
  try {
    return escapeLoneSurrogates(stringify(value, REDUCERS, { operations: { tagOf } }));
  } catch (cause) {
    if (!(cause instanceof DevalueError)) throw cause;
    const problem = `${root}${cause.path} is ${describe(cause.value)}`;
    throw new TypeError(`${subject} cannot be saved: ${problem}. Use only ${SAVABLE}.`, { cause });
  }
}

/** Half of a pair, as left by cutting a string short, would not survive UTF-8. */
function escapeLoneSurrogates(json: string): string {
  return json.replace(/\p{Surrogate}/gu, (half) => `\\u${half.charCodeAt(0).toString(16)}`);
}

function describe(value: any): string {
  if (typeof value !== "object") return `a ${typeof value}`;
  const className = Object.getPrototypeOf(value)?.constructor?.name ?? "Object";
  if (className === "Object") return "an object with a symbol or __proto__ as a key";
  return `an instance of ${className || "a class"}`;
}
