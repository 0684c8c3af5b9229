import { HEADER_NAME } from "../checks/http-syntax.js";

/** Headers by lower-case name. One that was sent more than once is an array. */
export type HeaderRecord = Record<string, string | string[] | undefined>;

export function toHeaderRecord(headers: Headers | HeaderRecord): HeaderRecord {
  if (Symbol.iterator in headers) {
    const record: HeaderRecord = Object.fromEntries(headers as Headers);
    if (record["set-cookie"]) record["set-cookie"] = (headers as Headers).getSetCookie();
    return record;
  }
  if (Object.keys(headers).every((name) => name === name.toLowerCase())) return headers;
  return Object.fromEntries(
    Object.entries(headers).map(([name, value]) => [name.toLowerCase(), value]),
  );
}

/** `Headers` throws on names and bytes that servers do send, so those are left out or replaced. */
export function toHeaders(record: HeaderRecord): Headers {
  const headers = new Headers();
  for (const [name, values = []] of Object.entries(record)) {
    if (!HEADER_NAME.test(name)) continue;
    for (const value of [values].flat()) headers.append(name, mended(String(value)));
  }
  return headers;
}

/** Of several Content-Type headers the last counts, but an earlier one may supply its charset. */
export function contentTypeOf({ "content-type": types }: HeaderRecord): string | undefined {
  return Array.isArray(types) ? types.toReversed().join("; ") : types;
}

function mended(value: string): string {
  const octets = /[\u0100-\uFFFF]/.test(value) ? Buffer.from(value).toString("latin1") : value;
  return octets.replaceAll("\0", " ").replace(/[\r\n]/g, " ");
}
