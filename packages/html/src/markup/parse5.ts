import type * as Parse5 from "parse5";
import { loadLibrary } from "../load-library.js";

let loadedParse5: typeof Parse5 | undefined;

export function parse5(): typeof Parse5 {
  return (loadedParse5 ??= loadLibrary("parse5") as typeof Parse5);
}
