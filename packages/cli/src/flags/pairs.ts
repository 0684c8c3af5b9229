import { InvalidArgumentError } from "commander";

export type Pair = readonly [name: string, value: string];

/** Collects the values of a flag that may be repeated. */
export function collect(value: string, earlier: string[] = []): string[] {
  return [...earlier, value];
}

/** Collects the values of a repeated `name=value` flag. */
export function collectPair(text: string, earlier: Pair[] = []): Pair[] {
  const equals = text.indexOf("=");
  if (equals < 1) throw new InvalidArgumentError("Write it as name=value.");
  return [...earlier, [text.slice(0, equals).trim(), text.slice(equals + 1)]];
}
