import { pipeline } from "node:stream";
import { readContent } from "./content.js";
import { kindOf } from "./file-kind.js";

/** How many items `content` holds, going by the format of `name`. Damage ends the count. */
export async function countItems(content: string, name: string): Promise<number> {
  const { type, gzip } = await kindOf(name);
  let count = 0;
  try {
    for await (const more of COUNTERS[type](readContent(content, gzip))) count += more;
  } catch (error: any) {
    if (!/^(Z_|CSV_)/.test(error.code)) throw error;
  }
  return count;
}

type Counter = (content: AsyncIterable<Buffer>) => AsyncIterable<number>;

const COUNTERS = {
  jsonl: (content) => linesBeginning(/^[^\r\n]/, content),
  xml: (content) => linesBeginning(/^\s*<item>/, content),
  json: elements,
  csv: rows,
} satisfies Record<string, Counter>;

async function* linesBeginning(
  start: RegExp,
  content: AsyncIterable<Buffer>,
): AsyncIterable<number> {
  let rest = "";
  for await (const chunk of content) {
    const lines = (rest + chunk.toString("latin1")).split("\n");
    rest = lines.pop()!.slice(0, 80);
    yield lines.filter((line) => start.test(line)).length;
  }
  yield Number(start.test(rest));
}

/** Those of one JSON array, however it is laid out. */
async function* elements(content: AsyncIterable<Buffer>): AsyncIterable<number> {
  let [depth, isDue, isQuoted, isEscaped] = [0, true, false, false];
  for await (const chunk of content) {
    let count = 0;
    for (const character of chunk.toString("latin1")) {
      if (isQuoted) {
        isQuoted = isEscaped || character !== '"';
        isEscaped = !isEscaped && character === "\\";
      } else if (character === "]" || character === "}") depth--;
      else if (character === ",") isDue = depth === 1;
      else if (character > " ") {
        if (isDue && depth === 1) [count, isDue] = [count + 1, false];
        if (character === "[" || character === "{") depth++;
        isQuoted = character === '"';
      }
    }
    yield count;
  }
}

async function* rows(content: AsyncIterable<Buffer>): AsyncIterable<number> {
  const { parse } = await import("csv-parse");
  const lenient = { relax_column_count: true, relax_quotes: true, skip_empty_lines: true };
  const parser = parse({ ...lenient, bom: true, record_delimiter: ["\r\n", "\n"], from: 2 });
  for await (const _ of pipeline(content, parser, () => {})) yield 1;
}
