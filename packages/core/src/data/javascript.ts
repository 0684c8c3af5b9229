import { createRequire } from "node:module";
import { checkCount, MAX_SCRIPT_TOKENS } from "@crawl/html";
import type * as Acorn from "acorn";

const OPTIONS = { ecmaVersion: "latest" } as const;
/** Well within the stack, so that the error for deep nesting does not depend on how much of that is left. */
const MOST_DEPTH = 400;
const DEPTH_CHANGES: Record<string, number> = {
  "[": 1,
  "{": 1,
  "(": 1,
  "${": 1,
  "]": -1,
  "}": -1,
  ")": -1,
};

/** The methods that acorn offers to its plugins, but leaves out of its types. */
interface OpenParser {
  nextToken(): void;
  parseMaybeAssign(): Acorn.Expression;
}

/** A stretch of a script that is not code: a comment, a pattern, or a string, which has a `text`. */
interface Quoted {
  start: number;
  end: number;
  text?: string;
}

let loaded: typeof Acorn | undefined;

function acorn(): typeof Acorn {
  return (loaded ??= createRequire(import.meta.url)("acorn") as typeof Acorn);
}

/** The expression with which some code begins. Unlike `parseExpressionAt`, it stops at a comma. */
export function parseExpression(code: string): Acorn.Expression {
  let [count, depth] = [0, 0];
  const onToken = ({ type }: Acorn.Token): void => {
    checkCount(++count, MAX_SCRIPT_TOKENS, "tokens in one value");
    depth += DEPTH_CHANGES[type.label] ?? 0;
    if (depth > MOST_DEPTH) throw new RangeError(`It has over ${MOST_DEPTH} levels`);
  };
  const parser: OpenParser = Reflect.construct(acorn().Parser, [{ ...OPTIONS, onToken }, code]);
  parser.nextToken();
  return parser.parseMaybeAssign();
}

/** Tells whether places in a script are in its code. They must be asked for in order. */
export function codeTest(script: string): (offset: number) => boolean {
  const stretches = quotedIn(script);
  let next = stretches.next();
  return (offset) => {
    while (!next.done && next.value.end <= offset) next = stretches.next();
    return next.done || offset <= next.value.start;
  };
}

/** What a script's strings say, with their escapes read. */
export function* stringsIn(script: string): Iterable<string> {
  for (const { text } of quotedIn(script)) if (text) yield text;
}

function* quotedIn(script: string): Generator<Quoted, void> {
  const { tokenizer, tokTypes } = acorn();
  const comments: Quoted[] = [];
  const tokens = tokenizer(script, {
    ...OPTIONS,
    onComment: (_isBlock, _text, start, end) => comments.push({ start, end }),
  });
  try {
    for (const token of tokens) {
      const { type, start, end, value } = token as Acorn.Token & { value: string };
      if (comments.length > 0) yield* comments.splice(0);
      if (type === tokTypes.string || type === tokTypes.template) yield { start, end, text: value };
      else if (type === tokTypes.regexp) yield { start, end };
    }
  } catch {
    // All that follows a fault passes for code, so that the fault hides no value further on.
  }
  yield* comments;
}
