import { paint } from "./paint.js";
import { printable } from "./printable.js";

/** Writes a line to standard error, unfiltered. */
export function print(text: string): void {
  process.stderr.write(`${text}\n`);
}

/** Escapes control characters, for text that may come from a site or a file name. */
export function printNotice(message: string): void {
  print(printable(message));
}

export function printWarning(message: string): void {
  print(`${paint("yellow", "warning:")} ${printable(message)}`);
}

export function printError(message: string): void {
  print(`${paint("red", "error:")} ${printable(message)}`);
}
