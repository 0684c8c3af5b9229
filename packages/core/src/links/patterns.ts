import { regExpOf } from "@crawl/html";

export type OneOrMore<Value> = Value | readonly Value[];
/** Regular expressions, of which any one may match anywhere in the text. */
export type Patterns = OneOrMore<string | RegExp>;

export function asList<Value>(values: OneOrMore<Value> | undefined): readonly Value[] {
  if (values === undefined) return [];
  return Array.isArray(values) ? values : [values as Value];
}

/** `name` is the option that holds the patterns, for the error if one is bad. */
export function compilePatterns(patterns: Patterns | undefined, name: string): RegExp[] {
  return asList(patterns).map((pattern) => {
    if (pattern instanceof RegExp) return pattern;
    const problem = `${name} takes regular expressions, such as /\\/products\\//`;
    if (typeof pattern !== "string") throw new TypeError(`${problem}.`);
    try {
      return regExpOf(pattern);
    } catch (cause) {
      throw new TypeError(`${problem}, and ${JSON.stringify(pattern)} is not one.`, { cause });
    }
  });
}

/** Uses `search`, because `test` on a pattern with the `g` flag remembers where it stopped. */
export function matchesAny(patterns: readonly RegExp[], text: string): boolean {
  return patterns.some((pattern) => text.search(pattern) >= 0);
}

/** An empty list of things to allow restricts nothing. */
export function isAllowedBy(allowed: readonly RegExp[], text: string): boolean {
  return allowed.length === 0 || matchesAny(allowed, text);
}
