import { settleAll } from "../lib/settle-all.js";
import type { Output } from "./output.js";

/** The checkpoints of a run's files and of its tables. */
interface Checkpoints {
  files?: string;
  tables?: string;
}

/** Files and tables as one output. A failure in either does not keep the work from the other. */
export function joinOutputs(files: Output, tables: Output): Output {
  const inBoth = <Result>(work: (output: Output) => Promise<Result>): Promise<Result[]> =>
    settleAll([work(files), work(tables)]);
  return {
    replaces: files.replaces || tables.replaces,
    async begin() {
      await inBoth((output) => output.begin());
    },
    write(item) {
      const waits = [files.write(item), tables.write(item)].filter((wait) => wait !== undefined);
      return waits.length > 0 ? settleAll(waits).then(() => {}) : undefined;
    },
    async checkpoint() {
      const [ofFiles, ofTables] = await inBoth((output) => output.checkpoint());
      return JSON.stringify({ files: ofFiles, tables: ofTables } satisfies Checkpoints);
    },
    close: async (timeUp) => (await inBoth((output) => output.close(timeUp))).every(Boolean),
    storedCount: () => Math.min(files.storedCount(), tables.storedCount()),
    lastGoodItemsCount: async () => fullest(await inBoth((output) => output.lastGoodItemsCount())),
    async accept() {
      // A table can refuse to be replaced, and then the last good files must stay too.
      await tables.accept();
      await files.accept();
    },
  };
}

/** A run with no tables has the checkpoint of its files, which is a JSON array. */
export function splitCheckpoint(checkpoint: string | undefined): Checkpoints {
  return checkpoint?.startsWith("{") ? JSON.parse(checkpoint) : { files: checkpoint };
}

/** Of several last good results, the fullest counts. */
export function fullest(counts: readonly (number | undefined)[]): number | undefined {
  const known = counts.filter((count) => count !== undefined);
  return known.length > 0 ? Math.max(...known) : undefined;
}
