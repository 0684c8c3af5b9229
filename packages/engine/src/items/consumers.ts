import type { Writable } from "node:stream";
import { STANDARD_OUTPUT, type Target } from "./open-output.js";

/** Takes items as they come, before they are committed. A promise is backpressure. */
export type Consumer = (item: object, json: () => string) => Promise<void> | undefined;

/** Who takes the items, beside the output. With nobody else, they are kept in `items`. */
export function consumerOf(
  targets: readonly Target[],
  { consumer, itemsTo }: { consumer?: Consumer; itemsTo?: Writable },
  { items, isSaved }: { items: object[]; isSaved: boolean },
): Consumer | undefined {
  const linesTo = isSaved ? confirmedLinesTo : bufferedLinesTo;
  if (targets.some(({ file }) => file === STANDARD_OUTPUT)) {
    const print = linesTo(itemsTo ?? process.stdout);
    if (!consumer) return print;
    return (item, json) => Promise.all([consumer(item, json), print(item, json)]).then(() => {});
  }
  if (consumer || targets.length > 0) return consumer;
  return itemsTo ? linesTo(itemsTo) : (item) => void items.push(item);
}

/** A saved job will not give an item again, so its request waits until it has left the process. */
function confirmedLinesTo(stream: Writable): Consumer {
  return (_item, json) => {
    const text = `${json()}\n`;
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
  return (_item, json) => {
    if (stream.write(`${json()}\n`) || stream.destroyed) return undefined;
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
