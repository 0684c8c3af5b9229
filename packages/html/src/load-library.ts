import { createRequire } from "node:module";

/** Loads a library on first use, synchronously, so that spiders that never need it start sooner. */
export const loadLibrary: NodeJS.Require = createRequire(import.meta.url);
