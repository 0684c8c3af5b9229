import { decodeHTMLStrict } from "entities/decode";
import { badQuery } from "./match.js";
import { regExpOf } from "./regexp-of.js";

export function compilePattern(pattern: string | RegExp): RegExp {
  if (typeof pattern !== "string") return new RegExp(pattern, `${pattern.flags.replace("g", "")}g`);
  try {
    return regExpOf(pattern, "g");
  } catch (error) {
    throw badQuery("regular expression", pattern, error);
  }
}

/**
 * What Scrapy's `re()` gives: the group named `extract` of the first match, or else every group of
 * every match, or else the whole matches. Entities are decoded, except those that would be markup.
 */
export function extract(pattern: RegExp, text: string): string[] {
  try {
    return extractAll(pattern, text);
  } catch (error) {
    // In Unicode mode a match of millions of characters overflows V8's stack. Without it, a pattern
    // that names no Unicode property differs only in counting an emoji as two characters.
    const { source, flags, unicode } = pattern;
    if (!(error instanceof RangeError) || !unicode || /\\[pPu]\{/.test(source)) throw error;
    return extractAll(new RegExp(source, flags.replace("u", "")), text);
  }
}

function extractAll(pattern: RegExp, text: string): string[] {
  const found = [];
  for (const match of text.matchAll(pattern)) {
    if (match.groups && "extract" in match.groups) {
      return match.groups.extract === undefined ? [] : [decodeEntities(match.groups.extract)];
    }
    found.push(...(match.length > 1 ? match.slice(1) : match));
  }
  return found.map((group) => decodeEntities(group ?? ""));
}

function decodeEntities(text: string): string {
  return text.replace(/&(?!amp;|lt;)#?\w+;/g, (entity) => decodeHTMLStrict(entity));
}
