import { createRequire } from "node:module";
import type * as Acorn from "acorn";

const OPTIONS = { ecmaVersion: "latest" } as const;

/** The methods that acorn offers to its plugins, but leaves out of its types. */
interface OpenParser {
  nextToken(): void;
  parseMaybeAssign(): Acorn.Expression;
}

let loaded: typeof Acorn | undefined;

function acorn(): typeof Acorn {
  return (loaded ??= createRequire(import.meta.url)("acorn") as typeof Acorn);
}

/** The expression with which some code begins. Unlike `parseExpressionAt`, it stops at a comma. */
export function parseExpression(code: string): Acorn.Expression {
  const parser: OpenParser = Reflect.construct(acorn().Parser, [OPTIONS, code]);
  parser.nextToken();
  return parser.parseMaybeAssign();
}

export type Context = "code" | "comment" | "string";

/** Tells what places in a script are inside of. They must be asked for in order. */
export function contextsIn(script: string): (offset: number) => Context {
  const { tokenizer, tokTypes } = acorn();
  const quoted = [tokTypes.string, tokTypes.template, tokTypes.regexp];
  /** The comments and the token that were read last, less those that have been passed. */
  const ahead: { start: number; end: number; context: Context }[] = [];
  let passed = 0;
  const tokens = tokenizer(script, {
    ...OPTIONS,
    onComment: (_isBlock, _text, start, end) => ahead.push({ start, end, context: "comment" }),
  });

  function readToken(): void {
    try {
      const { type, start, end } = tokens.getToken();
      const context = quoted.includes(type) ? "string" : "code";
      ahead.push({ start, end: type === tokTypes.eof ? Infinity : end, context });
    } catch {
      // A fault in one part of a script must not hide a value further on.
      ahead.push({ start: 0, end: Infinity, context: "code" });
    }
  }

  return (offset) => {
    for (; ; passed++) {
      if (passed === ahead.length) {
        ahead.length = passed = 0;
        readToken();
      }
      const { start, end, context } = ahead[passed]!;
      if (offset < end) return offset > start ? context : "code";
    }
  };
}
