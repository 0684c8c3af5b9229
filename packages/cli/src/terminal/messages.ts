import { paint } from "./paint.js";
import { printable } from "./printable.js";

/** Everything that the command says passes here, on its way to standard error. */
export function print(text: string): void {
  process.stderr.write(`${text}\n`);
}

/** For text that may come from a site or a file name, which `print` would pass on unfiltered. */
export function printNotice(message: string): void {
  print(printable(message));
}

export function printWarning(message: string): void {
  print(`${paint("yellow", "warning:")} ${printable(message)}`);
}

export function printError(message: string): void {
  print(`${paint("red", "error:")} ${printable(message)}`);
}
