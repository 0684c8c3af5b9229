import { isPlainObject } from "./plain-object.js";

/** `owner` is what takes the options, as the error should name it. */
export function checkOptionNames(options: object, known: readonly string[], owner: string): void {
  if (!isPlainObject(options)) {
    throw new TypeError(`${owner} takes an object of options: ${known.join(", ")}.`);
  }
  const unknown = Object.keys(options).find((name) => !known.includes(name));
  if (unknown === undefined) return;
  throw new TypeError(`${owner} has no option "${unknown}". Its options are: ${known.join(", ")}.`);
}
