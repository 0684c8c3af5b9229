import { readFile, writeFile } from "node:fs/promises";
import { withDescriptor } from "../../lib/lack-of-files.js";
import { replaceFile } from "./replace-file.js";

/** Reads a small JSON file of ours, if it is there. */
export async function readRecord<Record>(file: string): Promise<Record | undefined> {
  try {
    return JSON.parse(await withDescriptor(() => readFile(file, "utf8")));
  } catch (cause: any) {
    if (cause.code === "ENOENT") return undefined;
    throw new Error(`Cannot read ${file}: ${cause.message}.`, { cause });
  }
}

export function writeRecord(file: string, record: object): Promise<void> {
  return replaceFile(file, (temporary) =>
    withDescriptor(() => writeFile(temporary, JSON.stringify(record))),
  );
}
