import { linesOf } from "../content.js";
import { isJson } from "../../../lib/is-json.js";
import { type Encoder, type Sample } from "./format.js";

export function encoder(existing: Sample | undefined): Encoder {
  if (existing) checkLines(existing);
  return {
    kept: existing?.size ?? 0,
    opening: existing && existing.tail.at(-1) !== 0x0a ? "\n" : "",
    closing: "",
    encode: (lines) => (lines.length > 0 ? `${lines.join("\n")}\n` : ""),
  };
}

export async function* countItems(content: AsyncIterable<Buffer>): AsyncIterable<number> {
  for await (const lines of linesOf(content)) yield lines.filter(Boolean).length;
}

function checkLines({ head, tail }: Sample): void {
  const first = head.subarray(0, head.indexOf("\n") + 1);
  const last = tail.subarray(tail.lastIndexOf("\n") + 1);
  if (first.toString().trim() && !isJson(first)) throw new Error("its first line is not JSON");
  if (last.toString().trim() && !isJson(last)) throw new Error("its last line is incomplete");
}
