import { readFileSync } from "node:fs";
import { bareCode } from "./bare-code.js";

/** A class on a line of its own, which the line before does not export or assign. */
const SPIDER_STATEMENT =
  /^(?=class)(?<!(?:export|default|[=(,:>])\s*)class\s+([\w$]+)\s+extends\s+[\w$.]*Spider\b/gm;

/** What a file's text shows, without its being run. */
export interface Skim {
  /** It exports nothing, so importing it would only run it. */
  isScript: boolean;
  /** Spiders that it neither exports nor uses, and that would drop out of a project unnoticed. */
  unexported: string[];
}

export function skimFile(file: string): Skim {
  let source: string;
  try {
    source = readFileSync(file, "utf8");
  } catch {
    return { isScript: false, unexported: [] }; // Loading it says what is wrong.
  }
  const code = bareCode(source);
  const words = code.split(/[^\w$]+/);
  const classes = Array.from(code.matchAll(SPIDER_STATEMENT), ([, name]) => name!);
  return {
    // The raw text too, since a spider must not drop out if `bareCode` has misread a nested template.
    isScript: !/\bexports?\b/.test(code) && !/^export /m.test(source),
    unexported: classes.filter((name) => words.indexOf(name) === words.lastIndexOf(name)),
  };
}
