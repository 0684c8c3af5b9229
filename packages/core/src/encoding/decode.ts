import { TextDecoder } from "@exodus/bytes/encoding.js";

export function decode(body: Uint8Array, encoding: string): string {
  return new TextDecoder(encoding).decode(body);
}
