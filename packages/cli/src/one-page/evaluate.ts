import { inspect } from "node:util";
import { Script } from "node:vm";
import { SetupError } from "@crawl/core";

/** Compiles what someone would type at a prompt: an expression or statements, `await` allowed. */
export function compileCode(code: string): () => unknown {
  const readings = [`(async () => (${code}\n))()`, code, `(async () => {${code}\n})()`];
  let fault: unknown;
  for (const source of readings) {
    try {
      const script = new Script(source, { filename: "-c" });
      return () => script.runInThisContext({ displayErrors: false });
    } catch (error) {
      if (source === code) fault = error;
    }
  }
  throw new SetupError(`The code after -c is not JavaScript. ${String(fault)}`);
}

/** A value in full: what is cut from a list cannot be scrolled back to. */
export function show(value: unknown): string {
  return inspect(value, { depth: 4, maxArrayLength: null });
}
