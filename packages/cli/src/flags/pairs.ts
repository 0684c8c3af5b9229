import { SetupError } from "@crawl/core";

export type Pair = readonly [name: string, value: string];

/** Collects the values of a flag that may be repeated. */
export function collect(value: string, earlier: string[] = []): string[] {
  return [...earlier, value];
}

/** Collects the values of a repeated `name=value` flag. */
export function collectPair(text: string, earlier: Pair[] = []): Pair[] {
  const equals = text.indexOf("=");
  // Commander's own error would quote the value, which may be a secret.
  if (equals < 1)
    throw new SetupError(`Write "${/^[\w.-]*/.exec(text)![0]}" and its value as name=value.`);
  return [...earlier, [text.slice(0, equals).trim(), text.slice(equals + 1)]];
}
