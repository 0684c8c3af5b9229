import { endOfString, parseJson } from "./exact-json.js";

/** What pages put around JSON and inside it. `<!--` with JSON right behind it only hides that. */
const COMMENT = /\/\/.*|\/\*[^]*?(?:\*\/|$)|<!--(?:\s*(?=[{[/])|[^]*?(?:-->|$))|-->/;
const CDATA = /(?:\/\/ ?)?<!\[CDATA\[|\]\]>/;
const SPACE = /[\s\p{Cc}\u200b;]+/u;
const TOKEN = new RegExp(`(${CDATA.source}|${COMMENT.source}|${SPACE.source})|[\\w.+-]+|[^]`, "uy");

/**
 * The objects and arrays in a script that a template wrote: it may have several, with comments,
 * spare commas and raw control characters. Throws at the first that cannot be read.
 */
export function* looseJsonValues(text: string): Iterable<unknown> {
  let tokens: string[] = [];
  let depth = 0;
  for (const token of tokensOf(text)) {
    const closes = token === "}" || token === "]";
    if (token === "," && (depth === 0 || ["{", "[", ","].includes(tokens.at(-1)!))) continue;
    if (closes && tokens.at(-1) === ",") tokens.pop();
    tokens.push(token);
    if (token === "{" || token === "[") depth++;
    else if (closes) depth--;
    if (depth > 0) continue;
    yield parseJson(tokens.join(" "));
    tokens = [];
  }
  if (depth > 0) throw new SyntaxError("It ends before its brackets are closed");
}

function* tokensOf(text: string): Iterable<string> {
  for (let at = 0; at < text.length;) {
    if (text[at] === '"') {
      yield mendString(text.slice(at, (at = endOfString(text, at))));
      continue;
    }
    TOKEN.lastIndex = at;
    const [token, ignored] = TOKEN.exec(text)!;
    at += token.length;
    if (!ignored) yield token;
  }
}

function mendString(literal: string): string {
  return literal.replace(/(\\["\\/bfnrt]|\\u[\da-fA-F]{4})|\\'|\\|\p{Cc}/gu, (found, valid) => {
    if (valid) return valid;
    if (found === "\\'") return "'";
    // A raw line break or tab is the template's layout, as it is in HTML.
    return "\t\r\n".includes(found) ? " " : JSON.stringify(found).slice(1, -1);
  });
}
