import { inspect } from "node:util";
import { Script } from "node:vm";
import { SetupError } from "@crawl/core";

/** Compiles what someone would type at a prompt: an expression or statements, `await` allowed. */
export function compileCode(code: string): () => unknown {
  const wrappings = [`(async () => (${code}\n))()`, code, `(async () => {${code}\n})()`];
  let syntaxError: unknown;
  for (const source of wrappings) {
    try {
      const script = new Script(source, { filename: "-c" });
      return () => script.runInThisContext({ displayErrors: false });
    } catch (error) {
      if (source === code) syntaxError = error;
    }
  }
  throw new SetupError(`The code after -c is not JavaScript. ${String(syntaxError)}`);
}

/** Shows lists in full, where Node would cut them at 100 entries. */
export function show(value: unknown): string {
  return inspect(value, { depth: 4, maxArrayLength: null });
}
