import { isJson } from "../../../lib/is-json.js";
import { type Encoder, lengthBefore, type Sample } from "./format.js";

/** One array, with an item on each line. */
export function encoder(existing: Sample | undefined): Encoder {
  if (existing) checkArray(existing);
  const kept = existing ? lengthBefore("]", existing) : 0;
  let isEmpty = !existing || existing.tail.at(kept - existing.size - 1) === "[".charCodeAt(0);
  return {
    kept,
    opening: existing ? "" : "[",
    closing: "\n]\n",
    encode(lines) {
      if (lines.length === 0) return "";
      const separator = isEmpty ? "\n" : ",\n";
      isEmpty = false;
      return separator + lines.join(",\n");
    },
  };
}

/** Counts the elements of the array, however it is laid out. */
export async function* countItems(content: AsyncIterable<Buffer>): AsyncIterable<number> {
  let [depth, expectsElement, isQuoted, isEscaped] = [0, true, false, false];
  for await (const chunk of content) {
    let count = 0;
    for (const character of chunk.toString("latin1")) {
      if (isQuoted) {
        isQuoted = isEscaped || character !== '"';
        isEscaped = !isEscaped && character === "\\";
      } else if (character === "]" || character === "}") depth--;
      else if (character === ",") expectsElement = depth === 1;
      else if (character > " ") {
        if (expectsElement && depth === 1) [count, expectsElement] = [count + 1, false];
        if (character === "[" || character === "{") depth++;
        isQuoted = character === '"';
      }
    }
    yield count;
  }
}

function checkArray({ head, size }: Sample): void {
  if (!head.toString().trimStart().startsWith("[")) throw new Error("it is not a JSON array");
  if (head.length === size && !isJson(head)) throw new Error("it is not valid JSON");
}
