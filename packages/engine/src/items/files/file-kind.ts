import { SetupError } from "@crawl/core";
import type { Format } from "./formats/format.js";
import { jsonLines } from "./formats/json-lines.js";
import { json } from "./formats/json.js";
import { xml } from "./formats/xml.js";

const FORMATS = {
  jsonl: () => jsonLines,
  json: () => json,
  csv: async () => (await import("./formats/csv.js")).csv,
  xml: () => xml,
};

export interface FileKind {
  readonly type: keyof typeof FORMATS;
  readonly format: Format;
  readonly gzip: boolean;
  /** Uncompressed JSON Lines, which is only ever appended to. */
  readonly isPlainLines: boolean;
}

/** What a file's extension asks for. */
export async function kindOf(file: string): Promise<FileKind> {
  const [, extension = "", gz] = /\.(\w+?)(\.gz)?$/.exec(file.toLowerCase()) ?? [];
  const type = extension.replace(/^(ndjson|jl)$/, "jsonl") as FileKind["type"];
  if (!Object.hasOwn(FORMATS, type)) {
    throw new SetupError(
      `Cannot tell the format of the output ${file}. ` +
        "End its name with .jsonl, .json, .csv or .xml, and add .gz to compress it.",
    );
  }
  const format = await FORMATS[type]();
  return { type, format, gzip: Boolean(gz), isPlainLines: format === jsonLines && !gz };
}
