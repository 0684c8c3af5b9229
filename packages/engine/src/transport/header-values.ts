import { isUtf8 } from "node:buffer";
import type { HeaderRecord } from "@crawl/core/internal";

const REDIRECT_STATUSES = new Set([301, 302, 303, 307, 308]);

/** The members of a comma-separated header, over all its lines, in lower case. */
export function membersOf(value: HeaderRecord[string]): string[] {
  if (value === undefined) return [];
  const text = String(value).toLowerCase();
  const members = text.includes(",") ? text.split(",") : [text];
  return members.map((member) => member.trim()).filter(Boolean);
}

/** `trim` would also take byte A0, which may be the end of a UTF-8 character. */
export function trimmed(value: string): string {
  const isBlank = (at: number): boolean => value[at] === " " || value[at] === "\t";
  let [start, end] = [0, value.length];
  while (start < end && isBlank(start)) start++;
  while (start < end && isBlank(end - 1)) end--;
  return value.slice(start, end);
}

/** Header values arrive with one character for each byte. This reads them as UTF-8, if they are. */
export function asUtf8(value: string): string | undefined {
  const bytes = Buffer.from(value, "latin1");
  return isUtf8(bytes) ? bytes.toString() : undefined;
}

/** A URL in a header. Bytes that are not UTF-8 go back to the server as they came. */
export function urlTextOf(value: string): string {
  const escape = (byte: string): string => `%${byte.charCodeAt(0).toString(16).toUpperCase()}`;
  return asUtf8(value) ?? value.replace(/[\x80-\xff]/g, escape);
}

export function isRedirect(status: number, headers: HeaderRecord): boolean {
  return REDIRECT_STATUSES.has(status) && Boolean(headers.location);
}
