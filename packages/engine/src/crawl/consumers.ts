import type { Writable } from "node:stream";
import type { Consumer } from "../visit/delivery.js";

/** Writes items as JSON Lines, no faster than the stream takes them. Its errors are its owner's. */
export function linesTo(stream: Writable): Consumer {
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

export function keptIn(items: object[]): Consumer {
  return (item) => void items.push(item);
}
