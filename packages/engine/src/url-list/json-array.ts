import type { Line, Lines } from "./lines.js";

export interface JsonArray {
  /** Where it begins. */
  readonly line: number;
  readonly values: readonly unknown[];
}

/** Reads a list that is one JSON array, which cannot be done lazily. Any other is left unread. */
export async function readJsonArray(lines: Lines): Promise<JsonArray | undefined> {
  let first: Line | undefined;
  do first = await lines.next();
  while (first?.text.trim() === "");
  if (!first) return undefined;
  if (!/^\s*\[\s*(?:$|["{\]])/.test(first.text)) {
    lines.putBack([first]);
    return undefined;
  }

  let { text } = first;
  for (let line: Line | undefined; (line = await lines.next());) text += `\n${line.text}`;
  return { line: first.number, values: JSON.parse(text) };
}
