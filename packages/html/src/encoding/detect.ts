import { isUtf8 } from "node:buffer";
import type * as Detector from "jschardet";
import { loadLibrary } from "../load-library.js";
import { peek } from "./decode.js";

const WESTERN = "windows-1252";
/** The legacy encodings that pages are written in, by the detector's name for each. */
const LATIN: Readonly<Record<string, string>> = {
  "Windows-1250": "windows-1250",
  "Windows-1252": WESTERN,
  "Windows-1254": "windows-1254",
  "Windows-1257": "windows-1257",
  "ISO-8859-2": "iso-8859-2",
};
const ANY_SCRIPT: Readonly<Record<string, string>> = {
  ...LATIN,
  "Windows-1251": "windows-1251",
  "Windows-1253": "windows-1253",
  "Windows-1255": "windows-1255",
  "Windows-1256": "windows-1256",
  "KOI8-R": "koi8-r",
  CP874: "windows-874",
  GB18030: "gbk",
  Big5: "big5",
  CP932: "shift_jis",
  "EUC-JP": "euc-jp",
  CP949: "euc-kr",
};

const SEARCHED_BYTES = 1024 * 1024;
const SAMPLE_BYTES = 4096;
const BEYOND_ASCII = /[\x80-\xFF]/;
const LONG_ASCII = /[^\x80-\xFF]{61,}/g;
/** A character of Chinese, Japanese or Korean. */
const BYTE_PAIR = /[\x81-\xFE][\x40-\xFE]/g;

/** Fewer distinct bytes than this beyond ASCII are accents or symbols, and not another script. */
const LEAST_FOR_SCRIPT = 5;
// A few of them fit many encodings by chance, so another than windows-1252 must be likely in
// itself, and lead clearly.
const LEAST_CONFIDENCE = 0.12;
const LEAST_LEAD = 1.4;

/** The likeliest encoding of a body that is not UTF-8, by the statistics of its text. */
export function legacyEncoding(body: Uint8Array): string {
  const sample = sampleOf(body);
  const distinctBytes = [...new Set(sample)].filter((byte) => BEYOND_ASCII.test(byte));
  if (distinctBytes.length === 0) return WESTERN;
  const candidates = distinctBytes.length < LEAST_FOR_SCRIPT ? LATIN : ANY_SCRIPT;
  const { detectAll } = loadLibrary("jschardet") as typeof Detector;
  const ranked = detectAll(sample, {
    detectEncodings: Object.keys(candidates),
    minimumThreshold: 0,
  });
  const [best] = ranked;
  const western = ranked.find(({ encoding }) => encoding === "Windows-1252")?.confidence ?? 0;
  if (!best || best.confidence < Math.max(LEAST_CONFIDENCE, LEAST_LEAD * western)) return WESTERN;
  return candidates[best.encoding ?? ""] ?? WESTERN;
}

/** One broken character rules its encoding out, and sites do cut a summary inside its last one. */
function sampleOf(body: Uint8Array): string {
  const phrases = legacyPhrases(body);
  const unbroken = phrases.filter((phrase) => !BEYOND_ASCII.test(phrase.replace(BYTE_PAIR, "")));
  const sampled = unbroken.length > phrases.length / 2 ? unbroken : phrases;
  return sampled.join("\n").slice(0, SAMPLE_BYTES);
}

/** The distinct texts that are not UTF-8, without the markup and scripts that would drown them. */
function legacyPhrases(body: Uint8Array): string[] {
  const phrases = peek(body, SEARCHED_BYTES)
    // No candidate has one of these bytes inside a character.
    .split(/[<>"\n]/)
    .filter((phrase) => BEYOND_ASCII.test(phrase) && !isUtf8(Buffer.from(phrase, "latin1")))
    .map((phrase) => phrase.replace(LONG_ASCII, (run) => `${run.slice(0, 30)} ${run.slice(-30)}`));
  return [...new Set(phrases)];
}
