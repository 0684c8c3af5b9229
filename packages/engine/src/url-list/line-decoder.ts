import { isUtf8 } from "node:buffer";
import { decode } from "@crawl/core/internal";

/**
 * What Western text does not hold, and other legacy encodings do: a run of letters beyond ASCII, a
 * byte that Windows-1252 leaves undefined, or one that begins a kana in Shift JIS.
 */
const NOT_WESTERN = /[\x80-\xff]{3}|[\x81-\x83\x8d\x8f\x90\x9d]/;

/** Decodes a file's lines as UTF-8, or as the Windows-1252 that Excel saves, if they look like it. */
export class LineDecoder {
  readonly #onGuess: () => void;
  #encoding: "utf-8" | "windows-1252" | "unknown" | undefined;

  constructor(onGuess: () => void) {
    this.#onGuess = onGuess;
  }

  /** Takes one character for each byte. What cannot be decoded becomes U+FFFD. */
  decode(raw: string): string {
    if (!/[\x80-\xff]/.test(raw)) return raw;
    const bytes = Buffer.from(raw, "latin1");
    if (isUtf8(bytes)) this.#encoding ??= "utf-8";
    else if (NOT_WESTERN.test(raw) && this.#encoding !== "windows-1252") this.#encoding = "unknown";
    else if (!this.#encoding || this.#encoding === "windows-1252") return this.#asWestern(bytes);
    return bytes.toString();
  }

  #asWestern(bytes: Buffer): string {
    if (!this.#encoding) this.#onGuess();
    return decode(bytes, (this.#encoding = "windows-1252"));
  }
}
