import { SetupError } from "@crawl/core";
import { encodeItem } from "../encode-item.js";
import { isTable } from "../tables/address.js";
import type { CsvOptions } from "./formats/format.js";
import { addItems } from "./item-file.js";
import { replaceFile } from "./replace-file.js";
import { checkPlaces } from "./targets.js";
import { writingTo } from "./write-error.js";

/** Items are encoded this many at a time, so that their text is never all in memory. */
const BATCH_SIZE = 1000;

/** Replaces a file with these items. If one cannot be written, the file stays as it was. */
export async function saveItems(
  items: Iterable<unknown>,
  file: string,
  csv: CsvOptions,
): Promise<void> {
  if (isTable(file))
    throw new SetupError(
      "save() writes files. For a database, give start() an output or overwrite.",
    );
  await checkPlaces([{ file, overwrite: true }]);
  const write = (temporary: string): Promise<void> =>
    addItems(temporary, batchesOf(items), { name: file, csv });
  await writingTo(file, replaceFile(file, write));
}

function* batchesOf(items: Iterable<unknown>): Iterable<string[]> {
  const lines: string[] = [];
  for (const item of items) if (lines.push(encodeItem(item)) === BATCH_SIZE) yield lines.splice(0);
  yield lines;
}
