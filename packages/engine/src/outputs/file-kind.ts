import { SetupError } from "@crawl/core";
import type { Format } from "./formats/format.js";
import { jsonLines } from "./formats/json-lines.js";
import { json } from "./formats/json.js";
import { xml } from "./formats/xml.js";

const FORMATS = new Map<string, () => Format | Promise<Format>>([
  ["jsonl", () => jsonLines],
  ["ndjson", () => jsonLines],
  ["jl", () => jsonLines],
  ["json", () => json],
  ["csv", async () => (await import("./formats/csv.js")).csv],
  ["xml", () => xml],
]);

export interface FileKind {
  readonly format: Format;
  readonly gzip: boolean;
  /** Uncompressed JSON Lines, which is only ever appended to. */
  readonly isPlainLines: boolean;
}

/** What a file's extension asks for. */
export async function kindOf(file: string): Promise<FileKind> {
  const [, extension = "", gz] = /\.(\w+?)(\.gz)?$/.exec(file.toLowerCase()) ?? [];
  const format = await FORMATS.get(extension)?.();
  if (!format) {
    throw new SetupError(
      `Cannot tell the format of the output ${file}. ` +
        "End its name with .jsonl, .json, .csv or .xml, and add .gz to compress it.",
    );
  }
  return { format, gzip: Boolean(gz), isPlainLines: format === jsonLines && !gz };
}
