import type { Writable } from "node:stream";
import type { RunOptions } from "@crawl/core";
import { STANDARD_OUTPUT } from "../items/open-output.js";
import type { Consumer } from "../requests/delivery.js";
import { targetsOf } from "./options.js";

/** Who takes the items, beside the files. With nobody else, they are kept in `items`. */
export function consumerOf(
  options: RunOptions,
  { consumer, itemsTo }: { consumer?: Consumer; itemsTo?: Writable },
  { items, isSaved }: { items: object[]; isSaved: boolean },
): Consumer | undefined {
  const linesTo = isSaved ? confirmedLinesTo : bufferedLinesTo;
  const files = targetsOf(options).map(({ file }) => file);
  if (files.includes(STANDARD_OUTPUT)) {
    const print = linesTo(itemsTo ?? process.stdout);
    if (!consumer) return print;
    return (item, line) => Promise.all([consumer(item, line), print(item, line)]).then(() => {});
  }
  if (consumer || files.length > 0) return consumer;
  return itemsTo ? linesTo(itemsTo) : (item) => void items.push(item);
}

/** A saved job will not give an item again, so its request waits until it has left the process. */
function confirmedLinesTo(stream: Writable): Consumer {
  return (_item, line) => {
    const text = `${line()}\n`;
    return new Promise((resolve, reject) => {
      stream.write(text, (cause) => {
        if (!cause) return resolve();
        const problem = `Cannot write the items to standard output: ${cause.message}.`;
        reject(new Error(`${problem} The job is unfinished. Run it again to carry on.`, { cause }));
      });
    });
  };
}

/** Writes items as JSON Lines, no faster than the stream takes them. Its errors are its owner's. */
function bufferedLinesTo(stream: Writable): Consumer {
  let drained: Promise<void> | undefined;
  return (_item, line) => {
    if (stream.write(`${line()}\n`) || stream.destroyed) return undefined;
    return (drained ??= new Promise((resolve) => {
      const goOn = (): void => {
        stream.off("drain", goOn).off("close", goOn);
        drained = undefined;
        resolve();
      };
      stream.on("drain", goOn).on("close", goOn);
    }));
  };
}
