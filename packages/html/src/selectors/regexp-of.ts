// Patterns in strings come from Scrapy, so they mean what they do in Python. Each is rewritten for
// JavaScript's Unicode mode, piece by piece.

import { cacheQueries } from "./query-cache.js";

const ESCAPE = String.raw`\\(?:0[0-7]{0,2}|[1-3][0-7]{2}|\d\d?|x\w\w|U\w{8}|[pPu]\{[^}]*\}|u\w{4}|k<\w+>|c[A-Za-z]|.)`;
const CLASS = String.raw`\[\^?\]?(?:\\.|[^\]\\])*\]`;
const OPENING = String.raw`\(\?(?:#[^)]*\)|P=[^)]*\)|P?<[^=!>]+>|<?[=!]|[aimsux]*(?:-[imsx]+)?:)`;
const PIECE = new RegExp(String.raw`${ESCAPE}|${CLASS}|${OPENING}|\{(?:\d+|\d*,\d*)\}|.`, "gsu");
const CLASS_ITEM = new RegExp(`(${ESCAPE}|.)(?:-(${ESCAPE}|.))?`, "gsu");
const LEADING_FLAGS = /^(?:\(\?[aimsux]+\))+/;
const SCOPED_FLAGS = /^\(\?([a-z]*)(?:-([a-z]+))?:$/;

/** What `\d`, `\s` and `\w` hold, as the inside of a class. */
const UNICODE_SETS = {
  d: "\\p{Nd}",
  s: "\\t-\\r\\x1c- \\x85\\xa0\\u1680\\u2000-\\u200a\\u2028\\u2029\\u202f\\u205f\\u3000",
  w: "\\p{L}\\p{N}_",
};
const ASCII_SETS = { d: "0-9", s: " \\t-\\r", w: "A-Za-z0-9_" };
const CONTROLS: Record<string, string> = {
  a: "\x07",
  b: "\b",
  f: "\f",
  n: "\n",
  r: "\r",
  t: "\t",
  v: "\v",
};

/** A pattern that was given as text. Of the flags, `g` and `y` are JavaScript's. */
export function regExpOf(pattern: string, flags = ""): RegExp {
  const unknown = /[^agimsuxy]/.exec(flags)?.[0];
  if (unknown) throw new SyntaxError(`"${unknown}" is not a flag`);
  return new RegExp(compile(`${flags}/${pattern}`));
}

/** The function for `replace()` that fills in a template with Python's `\1` and `\g<name>`. */
export function replacerOf(template: string): (...match: any[]) => string {
  return (...match) => {
    const numbered = match.slice(
      0,
      match.findIndex((part) => typeof part === "number"),
    );
    const groups = Object.assign(
      {},
      numbered,
      typeof match.at(-1) === "object" ? match.at(-1) : {},
    );
    return template.replace(
      /\\(?:(0[0-7]{0,2}|[1-3][0-7]{2})|(\d\d?)|g<([^>]*)>|(.))/gs,
      (escape, octal, number, name, other) => {
        if (octal) return String.fromCharCode(parseInt(octal, 8));
        if (other) return other === "\\" ? other : (CONTROLS[other] ?? escape);
        if (Object.hasOwn(groups, number ?? name)) return groups[number ?? name] ?? "";
        throw new SyntaxError(`the pattern has no group for ${escape}`);
      },
    );
  };
}

const compile = cacheQueries((key) => {
  const slash = key.indexOf("/");
  const [leading = ""] = LEADING_FLAGS.exec(key.slice(slash + 1)) ?? [];
  const flags = key.slice(0, slash) + leading;
  const pattern = key.slice(slash + 1 + leading.length);
  // Node 20 cannot ignore case in a part of a pattern, so there each letter is given both cases.
  const isCaseScoped = /\(\?[a-z-]*i[a-z-]*:/.test(pattern);
  const kept = (isCaseScoped ? ["g", "y"] : ["g", "i", "y"]).filter((flag) => flags.includes(flag));
  const source = translate(pattern, isCaseScoped ? flags : flags.replaceAll("i", ""));
  try {
    return new RegExp(source, `${kept.join("")}u`);
  } catch (cause) {
    // The message quotes the rewritten pattern, which its author would not know.
    throw new SyntaxError((cause as Error).message.split(": ").at(-1), { cause });
  }
});

function translate(pattern: string, outerFlags: string): string {
  const scopes = [outerFlags];
  const pieces = new RegExp(PIECE);
  let source = "";
  for (let piece; (piece = pieces.exec(pattern)?.[0]);) {
    const flags = scopes.at(-1)!;
    if (flags.includes("x") && /^[\t-\r #]/.test(piece)) {
      if (piece === "#")
        pieces.lastIndex = pattern.indexOf("\n", pieces.lastIndex) + 1 || pattern.length;
    } else if (piece.startsWith("(") && !piece.endsWith(")")) {
      const [scoped, added = "", removed = ""] = SCOPED_FLAGS.exec(piece) ?? [];
      scopes.push(flags.replace(new RegExp(`[${removed}]`, "g"), "") + added);
      source += scoped ? "(?:" : piece.replace("(?P<", "(?<");
    } else {
      if (piece === ")" && scopes.length > 1) scopes.pop();
      source += translatePiece(piece, flags);
    }
  }
  return source;
}

function translatePiece(piece: string, flags: string): string {
  const word = `[${setsFor(flags).w}]`;
  switch (piece) {
    case ".":
      return flags.includes("s") ? "[^]" : "[^\\n]";
    case "^":
      return flags.includes("m") ? "(?<=^|\\n)" : "^";
    case "$":
      return flags.includes("m") ? "(?=\\n|$)" : "(?=\\n?$)";
    case "\\A":
      return "^";
    case "\\Z":
    case "\\z":
      return "$";
    case "\\b":
      return `(?:(?<=${word})(?!${word})|(?<!${word})(?=${word}))`;
    case "\\B":
      return `(?:(?<=${word})(?=${word})|(?<!${word})(?!${word}))`;
  }
  if (piece.startsWith("(?#")) return "";
  if (piece.startsWith("(?P=")) return `\\k<${piece.slice(4, -1)}>`;
  if (/^\\(?:[1-9]\d?|k<.*)$/.test(piece)) return `(?:${piece})`;
  if (/^\{./.test(piece)) return piece.replace("{,", "{0,");
  if (/^[[)|*+?\\]$/.test(piece)) return piece;
  if (piece.startsWith("[")) return translateClass(piece, flags);
  if (/^\\[dsw]$/i.test(piece) || flags.includes("i"))
    return translateClass(`[${piece === "]" ? "\\]" : piece}]`, flags);
  return literal(piece, /[\]{}]/);
}

function translateClass(piece: string, flags: string): string {
  const isNegated = piece.startsWith("[^");
  const sets: Record<string, string> = setsFor(flags);
  let inside = "";
  /** The sets whose opposite is in the class, as `\w`'s is in `[\W_]`. */
  const opposites: string[] = [];
  const add = (item: string): void => {
    const [, letter] = /^\\([dsw])$/i.exec(item) ?? [];
    if (!letter) inside += member(item);
    else if (sets[letter]) inside += sets[letter];
    else opposites.push(sets[letter.toLowerCase()]!);
  };
  for (const [, first = "", last] of piece.slice(isNegated ? 2 : 1, -1).matchAll(CLASS_ITEM)) {
    if (last === undefined) add(first);
    else if ([first, last].some((end) => /^\\[dswp]/i.test(end))) [first, "-", last].forEach(add);
    else inside += `${member(first)}-${member(last)}`;
    if (flags.includes("i")) inside += otherCase(first, last ?? first);
  }
  if (opposites.length === 0) return `[${isNegated ? "^" : ""}${inside}]`;
  if (opposites.includes(inside)) return isNegated ? "[]" : "[^]";
  if (opposites.length === 1 && !inside) return `[${isNegated ? "" : "^"}${opposites[0]}]`;
  // The alternatives must not overlap, or a repeat that fails would try every mix of them.
  const outside = `(?![${inside}])${opposites.map((set) => `(?=[${set}])`).join("")}`;
  return isNegated ? `(?:${outside}[^])` : `(?:(?!${outside})[^])`;
}

function otherCase(first: string, last: string): string {
  const ends = [first, last];
  if (ends.some((end) => end.length > 1)) return "";
  const swapped = ends.map((end) =>
    end === end.toLowerCase() ? end.toUpperCase() : end.toLowerCase(),
  );
  const [start, end] = ends.map(
    (each, at) => swapped[at]!.length === 1 && swapped[at]!.charCodeAt(0) - each.charCodeAt(0),
  );
  return start && start === end ? swapped.join("-") : "";
}

function setsFor(flags: string): typeof ASCII_SETS {
  return flags.includes("a") ? ASCII_SETS : UNICODE_SETS;
}

function member(item: string): string {
  return literal(item, /[\]^-]/);
}

/** One character or escape. Python lets any mark be escaped, and JavaScript's Unicode mode few. */
function literal(piece: string, special: RegExp): string {
  const byCode = (code: number): string =>
    code > 0xff ? String.fromCodePoint(code) : `\\x${code.toString(16).padStart(2, "0")}`;
  if (!piece.startsWith("\\")) return special.test(piece) ? `\\${piece}` : piece;
  const escaped = piece.slice(1);
  if (/^[0-7]+$/.test(escaped)) return byCode(parseInt(escaped, 8));
  if (/^U\w{8}$/.test(escaped)) return byCode(Number(`0x${escaped.slice(1)}`));
  if (escaped === "a") return byCode(7);
  return /^[a-z]/i.test(escaped) ? piece : byCode(escaped.codePointAt(0)!);
}
