export interface Token {
  /** Whether `div` or `*` is an operator depends on its place, so that is left to the parser. */
  type: "number" | "string" | "variable" | "name" | "mark" | "end";
  text: string;
  /** Where it starts in the query. */
  at: number;
}

const WORD = String.raw`[\p{L}_][\p{L}\p{M}\p{N}_.·-]*`;
const PATTERNS = {
  number: String.raw`\d+(?:\.\d*)?|\.\d+`,
  string: `"[^"]*"|'[^']*'`,
  variable: String.raw`\$${WORD}`,
  name: String.raw`${WORD}(?::${WORD})*(?::\*)?`,
  // Any other character is a mark too, which the parser will say that it did not expect.
  mark: String.raw`//|\.\.|::|[!<>=]=|&&|\|\||\S`,
};
const TYPES = Object.keys(PATTERNS) as (keyof typeof PATTERNS)[];
/** Only its source, since the classes of letters take a millisecond to build. */
const TOKEN = TYPES.map((type) => `(?<${type}>${PATTERNS[type]})`).join("|");

export function tokenize(query: string): Token[] {
  const tokens = Array.from(query.matchAll(new RegExp(TOKEN, "gu")), (match): Token => {
    const type = TYPES.find((each) => match.groups![each] !== undefined)!;
    return { type, text: match[0], at: match.index };
  });
  return [...tokens, { type: "end", text: "", at: query.length }];
}
