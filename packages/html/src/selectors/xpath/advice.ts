// What to write instead, for the mistakes that people bring from CSS, JavaScript and XPath 2.

import type { Token } from "./tokens.js";

const LOOKS_LIKE_CSS = "It looks like CSS, so use css()";

const FOR_TOKENS: [RegExp, string][] = [
  [/^["']$/, "This quote is never closed. A text with both kinds of quote can go in { variables }"],
  [/^[‘’“”`]$/, "Use straight quotes"],
  [/^(?:==|eq)$/, 'Write "="'],
  [/^ne$/, 'Write "!="'],
  [/^(?:&&?|AND)$/, 'Write "and"'],
  [/^(?:\|\||OR)$/, 'Write "or"'],
  [/^!$/, "Write not(…)"],
  [/^:$/, 'For a name with any prefix, write *[local-name() = "name"]'],
];

const FOR_FUNCTIONS = new Map([
  ["matches", "re:test(text, pattern)"],
  ["ends-with", 're:test(text, "end$")'],
  ["replace", 're:replace(text, pattern, "g", replacement)'],
  ["tokenize", 're:match(text, pattern, "g")'],
  ["lower-case", 'translate(), or re:test(text, pattern, "i")'],
  ["upper-case", 'translate(), or re:test(text, pattern, "i")'],
  ["exists", "boolean(nodes)"],
  ["empty", "not(nodes)"],
  ["string-join", "getAll().join() on the result"],
  ["distinct-values", "set:distinct(nodes)"],
]);

export function adviceOnToken(query: string, { text }: Token): string | undefined {
  const unquoted = query.replace(/"[^"]*"|'[^']*'/g, "");
  const hasPseudoElement = /::(?:text(?!\s*\()|attr\()/.test(unquoted);
  if (/[/@]/.test(unquoted)) {
    if (hasPseudoElement) return "Write /text() for ::text, and /@name for ::attr(name)";
  } else if (hasPseudoElement || /^\s*[.#[]\w|\w[#:]\w|[\w\]] +[.#~]? ?\w|[~^$*]=/.test(unquoted)) {
    return LOOKS_LIKE_CSS;
  }
  return FOR_TOKENS.find(([pattern]) => pattern.test(text))?.[1];
}

export function unknownFunction(name: string): Error {
  // `li:not(.a)` reads as a call of a function with a prefix.
  const isPseudoClass = /(?<!^fn):(?:nth-.*|not|has|is|contains)$/.test(name);
  if (isPseudoClass) return new Error(`there is no function ${name}(). ${LOOKS_LIKE_CSS}`);
  const instead = FOR_FUNCTIONS.get(name.replace(/^fn:/, ""));
  return new Error(
    instead
      ? `${name}() belongs to XPath 2, and this is XPath 1.0. Use ${instead}`
      : `there is no function ${name}()`,
  );
}
