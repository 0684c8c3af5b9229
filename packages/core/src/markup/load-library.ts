import { createRequire } from "node:module";
import type * as Parse5 from "parse5";

/** Loads a library on first use, synchronously, so that spiders that never need it start sooner. */
export const loadLibrary: NodeJS.Require = createRequire(import.meta.url);

let loadedParse5: typeof Parse5 | undefined;

export function parse5(): typeof Parse5 {
  return (loadedParse5 ??= loadLibrary("parse5") as typeof Parse5);
}
