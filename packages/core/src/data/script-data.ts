import { MarkupTooLargeError, type Selector } from "@crawl/html";
import type { AnyNode } from "acorn";
import { reject } from "../checks/check.js";
import { beginningOf, endOf } from "../checks/excerpt.js";
import { messageOf } from "../checks/message-of.js";
import { parseJson } from "../json/exact-json.js";
import { codeTest, parseExpression, stringsIn } from "./javascript.js";
import { isJsonParse, jsonValue, plainValue } from "./plain-value.js";

/** What leads from a name to its value, as in `name = `, `["name"] = `, `"name": ` or `name(`. */
const LEAD_IN = /(?:["'`]\]?)?\s*(?:(?:\|\||\?\?)?=(?![=>])|:|\((?!\s*\)))\s*|\s+(?=[[{"'`\d])/y;
/** A marker that ends like this has its value right after it. */
const HAS_LEAD_IN = /[=:(,[]\s*$/;
/** Some pages keep their data from old browsers, and from XML parsers. */
const WRAPPER = /^\s*(?:<!--|(?:\/\/\s*)?<!\[CDATA\[)|(?:-->|\]\]>)\s*$/g;
/** A property, as `.name` or `["name"]`; space after a word or sign; or a character that a RegExp must escape. */
const MARKER_PART =
  /(?<=[\w$\]])(?:\.([\w$]+)|\[["']([\w$]+)["']\])|(?<=\S)(\s+)|[\\^$.*+?()[\]{}|]/g;
const QUOTED_LENGTH = 40;

interface Failure {
  error: unknown;
  script: string;
  /** Where in the script the fault is. */
  at: number;
  /** It began as data, and went wrong inside. */
  isLiteral: boolean;
}

/** `end` is how far the script was read. */
type Attempt = ({ value: unknown } | Failure) & { end: number };

/** The value that a marker points to, in a page's scripts or in a script by itself. */
export function scriptDataOf(page: Selector | string, marker: string | RegExp): unknown {
  const pattern = patternOf(marker);
  const scripts = typeof page === "string" ? [page] : page.css("script::text").getAll();
  const named = typeof page === "string" ? undefined : scriptWithId(page, marker);
  let failure: Failure | undefined;
  for (const attempt of attempts(named, scripts, pattern)) {
    if ("value" in attempt) return attempt.value;
    // `STATE = STATE || {}` may be followed by the real thing. After broken data, nothing is trusted.
    if (attempt.isLiteral) throw errorOf(attempt, marker);
    failure ??= attempt;
  }
  if (failure) throw errorOf(failure, marker);
  return undefined;
}

function* attempts(
  named: string | undefined,
  scripts: string[],
  pattern: RegExp,
): Iterable<Attempt> {
  if (named) yield readWhole(named);
  for (const script of scripts) yield* attemptsIn(script, pattern, codeTest);
  // JSON may be inside a string, for a later JSON.parse. But most strings are just words.
  for (const script of scripts) {
    if (script.replaceAll("\\", "").search(pattern) === -1) continue;
    for (const text of stringsIn(script)) {
      for (const attempt of attemptsIn(text, pattern)) {
        if ("value" in attempt && attempt.value instanceof Object) yield attempt;
      }
    }
  }
}

function* attemptsIn(script: string, pattern: RegExp, testOf?: typeof codeTest): Iterable<Attempt> {
  let isCode: ((offset: number) => boolean) | undefined;
  let readUpTo = 0;
  for (const { 0: found, index } of script.matchAll(pattern)) {
    const start = index < readUpTo ? undefined : startOfValue(script, found, index + found.length);
    if (start === undefined) continue;
    isCode ??= testOf?.(script);
    if (isCode && !isCode(start)) continue;
    const attempt = read(script, start);
    yield attempt;
    readUpTo = attempt.end;
  }
}

function startOfValue(script: string, found: string, end: number): number | undefined {
  // `STATE =` also matches the start of a comparison.
  if (HAS_LEAD_IN.test(found)) return /[=>]/.test(script[end] ?? "=") ? undefined : end;
  LEAD_IN.lastIndex = end;
  return LEAD_IN.test(script) ? LEAD_IN.lastIndex : undefined;
}

function readWhole(script: string): Attempt {
  try {
    return { value: parseJson(script), end: script.length };
  } catch {
    return read(script.replace(WRAPPER, ""), 0);
  }
}

function read(script: string, start: number): Attempt {
  const code = script.slice(start);
  let node: AnyNode | undefined;
  try {
    node = parseExpression(code);
    const isJsonText = /JSON\.parse\(\s*$/.test(script.slice(Math.max(0, start - 20), start));
    return { value: isJsonText ? jsonValue(node) : plainValue(node), end: start + node.end };
  } catch (error) {
    if (error instanceof MarkupTooLargeError) throw error;
    const { pos = 0, raisedAt = pos } = error as { pos?: number; raisedAt?: number };
    const isTooDeep = error instanceof RangeError;
    const isLiteral = isTooDeep || /^\s*[[{]/.test(code) || (!!node && isJsonParse(node));
    const isEndless = isTooDeep || messageOf(error).startsWith("Unterminated comment");
    const end = isEndless ? script.length : start + (node?.end ?? raisedAt);
    return { error, script, at: start + pos, end, isLiteral };
  }
}

function errorOf({ error, script, at }: Failure, marker: string | RegExp): SyntaxError {
  const name = typeof marker === "string" ? JSON.stringify(marker) : String(marker);
  // acorn ends its message with a position of its own, counted from the start of the value.
  const message = messageOf(error).replace(/ \(\d+:\d+\)$/, "");
  const reason = error instanceof RangeError ? "It is nested too deep" : message;
  return new SyntaxError(
    `scriptData(${name}) cannot read the value. ${reason}, ${place(script, at)}`,
  );
}

function place(script: string, offset: number): string {
  const before = script.slice(0, offset);
  const [line, column] = [before.split("\n").length, offset - before.lastIndexOf("\n")];
  const [left, right] = [
    endOf(before, QUOTED_LENGTH),
    beginningOf(script.slice(offset), QUOTED_LENGTH),
  ];
  const quoted = `${left}⟪here⟫${right}`.replace(/[\s\p{Cc}]+/gu, " ").trim();
  return `at line ${line}, column ${column} of its script: ${quoted}`;
}

function scriptWithId(page: Selector, id: string | RegExp): string | undefined {
  const script = page.css("script[id]").find(({ attrib }) => attrib.id === id);
  return script?.css("::text").get();
}

/** A string matches whole names only, so `STATE` finds neither `OLD_STATE` nor `STATES`. */
function patternOf(marker: string | RegExp): RegExp {
  if (marker instanceof RegExp) return new RegExp(marker, `${marker.flags.replace(/[gy]/g, "")}g`);
  if (typeof marker !== "string" || !marker.trim()) {
    reject("scriptData()'s marker", 'a string such as "window.STATE", or a RegExp', marker);
  }
  const source = marker.replace(MARKER_PART, sourceOf);
  return new RegExp(/^[\w$]/.test(marker) ? `(?<![\\w$])${source}` : source, "g");
}

/** A property and a space match however a minifier or a template has spelt them. */
function sourceOf(part: string, dotted?: string, quoted?: string, space?: string): string {
  const name = (dotted ?? quoted)?.replaceAll("$", "\\$");
  if (name) return String.raw`\s*(?:\.\s*${name}|\[\s*["'\x60]${name}["'\x60]\s*\])`;
  return space ? String.raw`(?:\s+|(?<![\s\w$])|(?![\s\w$]))` : `\\${part}`;
}
