import { open, stat } from "node:fs/promises";
import { basename } from "node:path";
import type { HeaderRecord, RequestRecord } from "@crawl/core/internal";
import { withDescriptor } from "../lib/lack-of-files.js";
import type { FileNote } from "../store/notes.js";
import { codingsOf } from "./decode.js";
import { lastSegmentOf, typeOfName } from "./names.js";
import type { Wanted } from "./wanted.js";

// A site that wants a login, or has banned us, often says so with status 200.

const SNIFFED_BYTES = 1024;
const BEGINS_AS_HTML =
  /^(?:\xef\xbb\xbf)?\s*<(?:!--|(?:!doctype html|html|head|body|title|meta|script|form|div|h1|p)\b)/i;
/** Control bytes that no text has, or the mark of a PDF, which may be all ASCII. */
// oxlint-disable-next-line no-control-regex
const SIGN_OF_BINARY = /[\0-\x08\x0e-\x19\x1c-\x1f]|%PDF-/;
const BEGINS_AS_JSON = /^\s*\{\s*"/;
/** PDF, zip, gzip, PNG, JPEG and GIF. */
// oxlint-disable-next-line no-control-regex
const SIGNATURE = /^(?:%PDF-|PK\x03\x04|\x1f\x8b|\x89PNG|\xff\xd8\xff|GIF8[79]a)/;
const TEXT_TYPE = /^text\/|[/+](?:json|xml)$/;
/** Not `.xls`, `.doc` or `.ts`, since real files of those names are often text. */
const BINARY_TYPES = [
  /^image\/(?:a?png|jpeg|gif|webp|avif|hei[cf]|tiff|bmp|jp2|jxl)$/,
  /^(?:audio|video|font)\/(?!mp2t|.*mpegurl)/,
  /^application\/(?:pdf|wasm|mp4|ogg|vnd\.rar|x-(?:tar|xz|bzip2?|.*-compressed))$/,
  /^application\/.*(?:zip$|archive$|officedocument|opendocument)/,
];

/** Tells a file from a page or a message that a server sends in its place. */
export class StandIns {
  /** `earlier` is the last version, if it is still on disk. */
  static async of(
    { acceptTypes = [] }: RequestRecord,
    wanted: Wanted,
    last: FileNote | undefined,
    earlier: FileNote | undefined,
  ): Promise<StandIns> {
    const names = [lastSegmentOf(wanted.url), basename(wanted.path ?? last?.file.path ?? "")];
    const isBinary =
      names.some((name) => isBinaryType(typeOfName(name))) ||
      (earlier !== undefined && (await wasBinary(earlier)));
    return new StandIns(names, isBinary, acceptTypes);
  }

  private constructor(
    private readonly names: readonly string[],
    private readonly isBinary: boolean,
    private readonly acceptTypes: readonly string[],
  ) {}

  /** Whether gzip is the file's own format, and so is not to be undone. */
  isArchive(headers: HeaderRecord): boolean {
    const labels = [...this.names, headers["content-type"], headers["content-disposition"]];
    return labels.some((label) => /\.(t?gz|svgz)\b|gzip/i.test(String(label)));
  }

  /** Whether it is of a type that stand-ins come in. */
  mayBeOne(headers: HeaderRecord): boolean {
    const type = typeOf(headers);
    if (type.includes("html")) return true;
    // Servers label `a.json.gz` with the type of what is in it.
    if (codingsOf(headers).length > 0 && this.isArchive(headers)) return false;
    return type.includes("json") || (this.isBinary && TEXT_TYPE.test(type));
  }

  /** Why an answer that begins so is not the file, if it is not. Both its type and its bytes must say so. */
  refusalOf(headers: HeaderRecord, start: Uint8Array): string | undefined {
    const type = typeOf(headers);
    if (this.acceptTypes.includes(type)) return undefined;
    const isPage = this.#isPage(headers, start);
    const isMessage = this.isBinary && TEXT_TYPE.test(type) && !SIGN_OF_BINARY.test(sniff(start));
    if (!isPage && !isMessage) return undefined;
    return (
      `The server sent ${isPage ? "a web page" : "text"} in the file's place, so nothing was saved. ` +
      `It may ask for a login. To save it, give the request acceptTypes: [${JSON.stringify(type)}].`
    );
  }

  /** Why a whole file may not be put at `path`, whatever its label says. An error text often has the file's. */
  async refusalToSave(
    headers: HeaderRecord,
    start: Uint8Array,
    path: string,
  ): Promise<string | undefined> {
    const [type, text] = [typeOf(headers), sniff(start)];
    if (SIGN_OF_BINARY.test(text) || this.acceptTypes.some((each) => TEXT_TYPE.test(each)))
      return undefined;
    const isMarkup = BEGINS_AS_HTML.test(text) || BEGINS_AS_JSON.test(text);
    // A proxy may unpack `a.json.gz` and leave its label.
    const isMislabelled = isMarkup && isBinaryType(type) && !this.isArchive(headers);
    const present = sniff(await startOf(path));
    const isOfBinaryType = isBinaryType(type) || isBinaryType(typeOfName(basename(path)));
    const isOverBinary =
      SIGNATURE.test(present) || (isOfBinaryType && SIGN_OF_BINARY.test(present));
    if (!isMislabelled && !isOverBinary) return undefined;
    const types = JSON.stringify([...new Set([type || "*/*", "text/plain"])]);
    return (
      "The server sent text in a binary file's place, so nothing was saved. It may be an error message. " +
      `To save it, give the request acceptTypes: ${types}.`
    );
  }

  /** Whether it is HTML, though one of the file's names promises something else. */
  #isPage(headers: HeaderRecord, start: Uint8Array): boolean {
    if (!typeOf(headers).includes("html")) return false;
    if (/^\s*attachment/i.test(String(headers["content-disposition"]))) return false;
    const isOther = (name: string): boolean => !/html/.test(typeOfName(name) ?? "html");
    return this.names.some(isOther) && BEGINS_AS_HTML.test(sniff(start));
  }
}

async function wasBinary({ file, headers }: FileNote): Promise<boolean> {
  return !TEXT_TYPE.test(typeOf(headers)) && SIGN_OF_BINARY.test(sniff(await startOf(file.path)));
}

/** As much of a file as is sniffed. One that is missing has nothing. */
export async function startOf(path: string): Promise<Uint8Array> {
  if (!(await stat(path).catch(() => undefined))?.isFile()) return new Uint8Array();
  const handle = await withDescriptor(() => open(path));
  try {
    const { buffer, bytesRead } = await handle.read(Buffer.alloc(SNIFFED_BYTES));
    return buffer.subarray(0, bytesRead);
  } finally {
    await handle.close();
  }
}

function isBinaryType(type = ""): boolean {
  return BINARY_TYPES.some((pattern) => pattern.test(type));
}

function typeOf(headers: HeaderRecord): string {
  return /[^;,\s]+/.exec(String(headers["content-type"] ?? ""))?.[0].toLowerCase() ?? "";
}

function sniff(bytes: Uint8Array): string {
  return Buffer.from(bytes.subarray(0, SNIFFED_BYTES)).toString("latin1");
}
