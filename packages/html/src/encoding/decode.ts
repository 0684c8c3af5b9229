import { isAscii } from "node:buffer";
import { encodings } from "./library.js";

/** The text of a body, without its byte order mark. Bytes that mean nothing become U+FFFD. */
export function decode(body: Uint8Array, encoding: string): string {
  if (encoding === "utf-8" || (encoding === "windows-1252" && isAscii(body))) {
    const text = bufferOf(body).toString();
    return text.startsWith("\uFEFF") ? text.slice(1) : text;
  }
  return encodings().legacyHookDecode(body, encoding);
}

/** The first bytes, one character each: enough to find ASCII markup in most encodings. */
export function peek(body: Uint8Array, length: number): string {
  return bufferOf(body).toString("latin1", 0, length);
}

function bufferOf(bytes: Uint8Array): Buffer {
  return Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
}
