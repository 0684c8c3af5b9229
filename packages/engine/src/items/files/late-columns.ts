import { existsSync } from "node:fs";
import { readFile, rm, writeFile } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import { realPathOf, replaceFile } from "./replace-file.js";

// A large CSV gets its new header when the run ends. Until then the names of its columns are
// noted beside it, since after a kill nothing else would know them.

async function noteOf(file: string): Promise<string> {
  const real = await realPathOf(file);
  return join(dirname(real), `.${basename(real)}.crawl-columns`);
}

export async function noteColumns(file: string, columns: readonly string[]): Promise<void> {
  const text = JSON.stringify(columns);
  await replaceFile(await noteOf(file), (temporary) => writeFile(temporary, text));
}

export async function notedColumns(file: string): Promise<string[] | undefined> {
  const note = await noteOf(file);
  return existsSync(note) ? JSON.parse(await readFile(note, "utf8")) : undefined;
}

export async function forgetColumns(file: string): Promise<void> {
  await rm(await noteOf(file), { force: true });
}
