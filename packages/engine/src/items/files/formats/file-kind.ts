import { SetupError } from "@crawl/core";
import type { Format } from "./format.js";

/** The formats, by extension. To add one, write a module that is a `Format` and give it a row. */
const FORMATS: Record<string, () => Promise<Format>> = {
  jsonl: () => import("./json-lines.js"),
  json: () => import("./json.js"),
  csv: () => import("./csv.js"),
  xml: () => import("./xml.js"),
};

export function loadFormat(file: string): Promise<Format> {
  const extension = extensionOf(file);
  if (Object.hasOwn(FORMATS, extension)) return FORMATS[extension]!();
  const known = Object.keys(FORMATS).map((name) => `.${name}`);
  // It may be a database's address that has lost its scheme.
  const shown = file.replace(/:.*@/s, ":***@").replace(/(password\s*=).*/is, "$1***");
  throw new SetupError(
    `Cannot tell the format of the output ${shown}. End its name with ` +
      `${known.slice(0, -1).join(", ")} or ${known.at(-1)}, and add .gz to compress it. ` +
      "A database ends with .sqlite or .db, or begins with postgres://.",
  );
}

export function isGzipped(file: string): boolean {
  return /\.gz$/i.test(file);
}

/** Uncompressed JSON Lines, which is only ever appended to. */
export function isPlainLines(file: string): boolean {
  return extensionOf(file) === "jsonl" && !isGzipped(file);
}

function extensionOf(file: string): string {
  const extension = /\.(\w+?)(?:\.gz)?$/.exec(file.toLowerCase())?.[1] ?? "";
  return extension.replace(/^(ndjson|jl)$/, "jsonl");
}
