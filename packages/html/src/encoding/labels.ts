import { encodings } from "./library.js";

/** The lower-case name that the Encoding standard gives a label, if it knows the label. */
export function encodingNamed(label: string | undefined): string | undefined {
  if (!label) return undefined;
  if (/^utf-?8$/i.test(label)) return "utf-8";
  return encodings().normalizeEncoding(label) ?? undefined;
}
