import { checkOutputs } from "./check-outputs.js";
import { encodeItem } from "../encode-item.js";
import { kindOf } from "./file-kind.js";
import type { CsvOptions } from "./formats/format.js";
import { ItemFile } from "./item-file.js";
import { replaceFile } from "./replace-file.js";
import { writingTo } from "./write-error.js";

const BATCH_SIZE = 1000;

/** Replaces a file with these items. If one cannot be written, the file stays as it was. */
export async function saveItems(
  items: Iterable<unknown>,
  file: string,
  csv: CsvOptions,
): Promise<void> {
  await checkOutputs([{ file, overwrite: true }]);
  const kind = await kindOf(file);
  const write = async (temporary: string): Promise<void> => {
    const output = await ItemFile.open(temporary, kind, { overwrite: true, csv });
    try {
      const lines: string[] = [];
      for (const item of items) {
        if (lines.push(encodeItem(item)) === BATCH_SIZE) await output.append(lines.splice(0));
      }
      await output.append(lines);
    } finally {
      await output.close();
    }
  };
  await writingTo(file, replaceFile(file, write));
}
