import { readFileSync } from "node:fs";
import { gunzipSync } from "node:zlib";
import { parse } from "csv-parse/sync";
import { expect } from "vitest";

export const csv = { bom: false, escapeFormulas: true };
export const NAMES = ["jsonl", "json", "csv", "xml"].flatMap((end) => [`a.${end}`, `a.${end}.gz`]);

export function textOf(file) {
  const bytes = readFileSync(file);
  return String(/\.gz(\.previous)?$/.test(file) ? gunzipSync(bytes) : bytes);
}

/** The field `n` of each item in a file of any format. Throws unless the file is valid. */
export function numbersIn(file) {
  const text = textOf(file);
  const format = /\.(\w+)(\.gz)?$/.exec(file.replace(/\.previous$/, ""))[1];
  if (format === "json") return JSON.parse(text).map(({ n }) => n);
  if (format === "csv") return parse(text, { columns: true }).map(({ n }) => Number(n));
  if (format === "jsonl")
    return text.match(/[^\n]*\n|[^\n]+/g)?.map((line) => JSON.parse(line).n) ?? [];
  const [, items] = /^<\?xml.*\n<items>(|\n<item>[^]*<\/item>)\n<\/items>\n$/.exec(text);
  expect(items.replace(/\n<item>[^]*?<\/item>/g, "")).toBe("");
  return [...items.matchAll(/<n>(\d+)<\/n>/g)].map(([, n]) => Number(n));
}

export const itemOf = (json) => ({ value: JSON.parse(json), json });
