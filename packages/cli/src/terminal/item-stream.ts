import { Writable } from "node:stream";
import { StringDecoder } from "node:string_decoder";
import { printable } from "./printable.js";

/** Standard output. JSON leaves some control characters as they are, so a terminal gets a filter. */
export function itemStream(): Writable {
  if (!process.stdout.isTTY) return process.stdout;
  const decoder = new StringDecoder();
  return new Writable({
    // A failed write is left unfinished: the error event on `stdout` stops the crawl.
    write: (chunk, _encoding, done) =>
      void process.stdout.write(printable(decoder.write(chunk)), (error) => error ?? done()),
  });
}
