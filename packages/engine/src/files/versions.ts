import type { HeaderRecord } from "@crawl/core/internal";
import { withoutQuery } from "../lib/domain-key.js";
import type { FileNote } from "../store/notes.js";
import type { WireResponse } from "../transport/transport.js";
import { codingsOf } from "./decode.js";
import { digestOf } from "./wanted.js";

// How one version of a file is told from another (RFC 9110, sections 8.8, 13.1 and 14).

/** All that two answers must share for their bytes to be joined. */
export interface Version {
  /** Of the URL that gave it. A validator means nothing at another. */
  readonly source: string;
  /** A strong ETag or date. */
  readonly validator: string;
  readonly lastModified: string | undefined;
  readonly codings: string;
  readonly totalBytes: number | undefined;
}

/** Where an answer's bytes lie in the whole. */
export interface Span {
  readonly start: number;
  /** Just past its last byte. */
  readonly end: number | undefined;
  readonly totalBytes: number | undefined;
}

/** The query is left out, since a signature in it changes from one day to the next. */
export function sourceOf(url: string): string {
  return digestOf([withoutQuery(url)]);
}

/** Nothing for a 206 that does not say which bytes it has. */
export function spanOf({ status, headers }: WireResponse): Span | undefined {
  if (status !== 206) {
    const length = headers["transfer-encoding"] ? NaN : Number(headers["content-length"]);
    const totalBytes = Number.isSafeInteger(length) ? length : undefined;
    return { start: 0, end: totalBytes, totalBytes };
  }
  const range = /^bytes[ =](\d+)-(\d+)\/(\d+)$/i.exec(String(headers["content-range"]));
  if (!range) return undefined;
  const [start, last, totalBytes] = range.slice(1).map(Number) as [number, number, number];
  return start <= last && last < totalBytes ? { start, end: last + 1, totalBytes } : undefined;
}

/** Nothing if the answer has no strong validator, for then a change could go unnoticed. */
export function versionOf(url: string, headers: HeaderRecord, span: Span): Version | undefined {
  const etag = firstOf(headers.etag);
  const lastModified = firstOf(headers["last-modified"]);
  const validator = etag ?? (isStrongDate(headers) ? lastModified : undefined);
  if (!validator || /^w\//i.test(validator)) return undefined;
  const codings = codingsOf(headers).join();
  return { source: sourceOf(url), validator, lastModified, codings, totalBytes: span.totalBytes };
}

/** Many servers obey `Range` and overlook `If-Range`, so a 206 proves nothing by itself. */
export function isSameVersion(held: Version | undefined, got: Version | undefined): boolean {
  if (!held || !got) return false;
  const agrees = (name: "lastModified" | "totalBytes"): boolean =>
    held[name] === undefined || got[name] === undefined || held[name] === got[name];
  const isEqual = (name: keyof Version): boolean => held[name] === got[name];
  return (
    (["source", "validator", "codings"] as const).every(isEqual) &&
    agrees("lastModified") &&
    agrees("totalBytes")
  );
}

/** Asks for the rest, or for the last byte again if none is missing: an empty range is an error. */
export function rangeHeaders(version: Version, heldBytes: number): Record<string, string> {
  const start = Math.min(heldBytes, (version.totalBytes ?? Infinity) - 1);
  return { range: `bytes=${start}-`, "if-range": version.validator };
}

/** Asks for the file only if it is no longer the one on disk. */
export function conditionalHeaders(note: FileNote, url: string): Record<string, string> {
  if (sourceOf(note.url) !== sourceOf(url)) return {};
  const { etag, "last-modified": date } = note.headers;
  if (etag) return { "if-none-match": etag };
  // Another query may be for another file, which could well be older.
  const isSameUrl = new URL(note.url).search === new URL(url).search;
  return date && isSameUrl && isStrongDate(note.headers) ? { "if-modified-since": date } : {};
}

/** A file that was sent in the second of its date may have changed again within that second. */
function isStrongDate({ date, "last-modified": lastModified }: HeaderRecord): boolean {
  const sentAtMs = date ? Date.parse(firstOf(date)!) : Date.now();
  return sentAtMs - Date.parse(firstOf(lastModified) ?? "") >= 1000;
}

function firstOf(value: HeaderRecord[string]): string | undefined {
  return [value].flat()[0];
}
