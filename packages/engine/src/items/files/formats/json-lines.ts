import type { Sample } from "../content.js";
import { type Encoder, isJson } from "./format.js";

export function jsonLines(existing: Sample | undefined): Encoder {
  if (existing) checkLines(existing);
  return {
    kept: existing?.size ?? 0,
    opening: existing && existing.tail.at(-1) !== 0x0a ? "\n" : "",
    closing: "",
    encode: joinLines,
  };
}

export function joinLines(lines: readonly string[]): string {
  return lines.length > 0 ? `${lines.join("\n")}\n` : "";
}

function checkLines({ head, tail }: Sample): void {
  const first = head.subarray(0, head.indexOf("\n") + 1);
  const last = tail.subarray(tail.lastIndexOf("\n") + 1);
  if (first.toString().trim() && !isJson(first)) throw new Error("its first line is not JSON");
  if (last.toString().trim() && !isJson(last)) throw new Error("its last line is incomplete");
}
