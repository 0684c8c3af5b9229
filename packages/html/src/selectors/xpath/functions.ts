import { regExpOf, replacerOf } from "../regexp-of.js";
import type { Value, XpathFunction } from "./library-types.js";

/** The functions that Scrapy adds, and three in which the library would split a surrogate pair. */
export const FUNCTIONS = new Map<string, XpathFunction>(
  Object.entries({
    "has-class"({ contextNode }, ...wanted) {
      const classes = contextNode.getAttribute("class")?.split(/[\t\n\f\r ]+/) ?? [];
      return wanted.every((name) => classes.includes(name.stringValue()));
    },
    "re:test": (_context, text, pattern, flags) => patternOf(pattern, flags).test(stringOf(text)),
    "re:match"({ contextNode: { dom } }, text, pattern, flags) {
      const regExp = patternOf(pattern, flags);
      const found: (string | undefined)[] = regExp.global
        ? Array.from(stringOf(text).matchAll(regExp), ([whole, ...groups]) =>
            groups.length > 0 ? groups.join("") : whole,
          )
        : (regExp.exec(stringOf(text)) ?? []);
      // In Scrapy they are elements, so a query may go on with `/text()`.
      return Array.from(found, (value = "") =>
        Object.assign(dom.looseText(value), { firstChild: dom.looseText(value) }),
      );
    },
    "re:replace": (_context, text, pattern, flags, replacement) =>
      stringOf(text).replace(patternOf(pattern, flags), replacerOf(stringOf(replacement))),
    "set:difference"(_context, nodes, others) {
      const unwanted = new Set(given(others).nodes);
      return nodes.nodes?.filter((node) => !unwanted.has(node)) ?? [];
    },
    "set:intersection"(_context, nodes, others) {
      const wanted = new Set(given(others).nodes);
      return nodes.nodes?.filter((node) => wanted.has(node)) ?? [];
    },
    "string-length": ({ contextNode }, text?: Value) =>
      Array.from(text?.stringValue() ?? contextNode.nodeValue).length,
    substring(_context, text, start, length?: Value) {
      const first = Math.round(given(start).numberValue());
      const end = length ? first + Math.round(length.numberValue()) : Infinity;
      return Array.from(stringOf(text))
        .filter((_, at) => at + 1 >= first && at + 1 < end)
        .join("");
    },
    translate(_context, text, from, to) {
      const [olds, news] = [Array.from(stringOf(from)), Array.from(stringOf(to))];
      return Array.from(stringOf(text), (character) =>
        olds.includes(character) ? (news[olds.indexOf(character)] ?? "") : character,
      ).join("");
    },
  } satisfies Record<string, XpathFunction>),
);

function given(argument: Value | undefined): Value {
  if (!argument) throw new Error("a function is missing an argument");
  return argument;
}

function stringOf(argument: Value | undefined): string {
  return given(argument).stringValue();
}

function patternOf(pattern: Value | undefined, flags: Value | undefined): RegExp {
  return regExpOf(stringOf(pattern), flags?.stringValue());
}
