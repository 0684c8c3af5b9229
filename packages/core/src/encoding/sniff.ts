import { normalizeEncoding } from "@exodus/bytes/encoding.js";

/** The lower-case name of the encoding that a body is in. */
export function sniffEncoding(_body: Uint8Array, contentType?: string, override?: string): string {
  const label = override ?? /charset="?([^";]+)/i.exec(contentType ?? "")?.[1];
  return (label && normalizeEncoding(label)) || "utf-8";
}
