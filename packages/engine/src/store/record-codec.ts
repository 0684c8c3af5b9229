import { redactUrl, type RequestRecord } from "@crawl/core/internal";
import { decodeValue, encodeValue } from "../lib/value-codec.js";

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
  return encodeValue(record, `The request for ${redactUrl(record.url)}`, "request");
}

export function decodeRecord(text: string): RequestRecord {
  return text.startsWith("{") ? JSON.parse(text) : decodeValue(text);
}

function fitsJson({ meta, body, timeoutMs, maxResponseSize, notBeforeMs }: RequestRecord): boolean {
  if (meta !== undefined || body !== undefined) return false;
  return timeoutMs !== Infinity && maxResponseSize !== Infinity && notBeforeMs !== Infinity;
}
