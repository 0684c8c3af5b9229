import { unescape } from "node:querystring";
import type { Response } from "@crawl/core";
import mime from "mime";
import type { Wanted } from "./wanted.js";

/** Leaves room for the rest within a name's 255 bytes, and for a folder within Windows' 260 characters. */
const MOST_STEM_BYTES = 80;
/** Among a hundred million files of one stem, the odds of a clash are one in 3,700. */
const ID_DIGITS = 16;

const EXTENSION = /(?:\.tar)?\.(?=\d*[a-z])[a-z\d]{1,10}$/i;
/** These name the program that serves a file. */
const SCRIPT = /^\.(?:php\d?|phtml|as[hmp]x?|axd|js[fp]x?|cgi|cfm|do|action|pl|dll)$/;
/** Windows takes these for devices, whatever follows the dot. */
const DEVICE = /^(con|prn|aux|nul|com\p{N}|lpt\p{N})\./iu;
const DISPOSITION_NAMES = [
  /(?:^|;)\s*filename\*\s*=\s*"?([^;"]*)/i,
  /(?:^|;)\s*filename\s*=\s*(?:"((?:[^"\\]|\\.)*)"|([^;]*))/i,
];

/** The name of a file in a folder, such as `menu-3f2a9c01d4e5b678.pdf`. */
export function nameFor({ id, url }: Wanted, response: Response): string {
  const segment = lastSegmentOf(url);
  const extension = chooseExtension(segment, response);
  const own = extensionOf(segment);
  const stem =
    own && (isKnown(own) || SCRIPT.test(own) || own === extension)
      ? segment.slice(0, -own.length)
      : segment;
  return `${safeStem(stem)}-${id.slice(0, ID_DIGITS)}${extension}`;
}

/** The media type that a file's name promises, if it promises one. */
export function typeOfName(name: string): string | undefined {
  const extension = extensionOf(name);
  return isKnown(extension) ? mime.getType(extension)! : undefined;
}

export function lastSegmentOf(url: string): string {
  const segment = new URL(url).pathname.split("/").findLast(Boolean) ?? "";
  return unescape(segment.split(";", 1)[0]!);
}

function chooseExtension(segment: string, { url, headers }: Response): string {
  const [asked, last] = [extensionOf(segment), extensionOf(lastSegmentOf(url))];
  // `/get.html?id=7` may serve anything, so it is believed only if nothing says otherwise.
  const isTelling = (extension: string): boolean =>
    isKnown(extension) && mime.getType(extension) !== "text/html";
  const type = headers.get("content-type") ?? "";
  const ofType = /octet-stream/i.test(type) ? null : mime.getExtension(type);
  const choices = [
    isTelling(asked) && asked,
    extensionOf(dispositionName(headers.get("content-disposition") ?? "")),
    isTelling(last) && last,
    ofType && ofType !== "txt" && `.${ofType}`,
    !SCRIPT.test(asked) && asked,
    ofType && `.${ofType}`,
  ];
  return choices.find(Boolean) || "";
}

function dispositionName(header: string): string {
  const match = DISPOSITION_NAMES.map((pattern) => pattern.exec(header)).find(Boolean);
  return unescape(match?.[1] ?? match?.[2] ?? "").trim();
}

function extensionOf(name: string): string {
  return EXTENSION.exec(name.slice(-16))?.[0].toLowerCase() ?? "";
}

function isKnown(extension: string): boolean {
  return !SCRIPT.test(extension) && mime.getType(extension) !== null;
}

/** Only letters, digits and `._-`, which every file system takes and no shell reads. */
function safeStem(text: string): string {
  const plain = text.normalize("NFC").replace(/[^\p{L}\p{M}\p{N}_.]+/gu, "-");
  const tidy = plain.replace(/\.{2,}/g, ".").replace(/^[.\p{M}-]+/u, "");
  const { read } = new TextEncoder().encodeInto(tidy, new Uint8Array(MOST_STEM_BYTES));
  const stem = tidy.slice(0, read).replace(/[.-]+$/, "");
  return stem.replace(DEVICE, "$1_") || "file";
}
