import type { Sample } from "../content.js";
import { type Encoder, isJson, lengthBefore } from "./format.js";

/** One array, with an item on each line. */
export function json(existing: Sample | undefined): Encoder {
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

function checkArray({ head, size }: Sample): void {
  if (!head.toString().trimStart().startsWith("[")) throw new Error("it is not a JSON array");
  if (head.length === size && !isJson(head)) throw new Error("it is not valid JSON");
}
