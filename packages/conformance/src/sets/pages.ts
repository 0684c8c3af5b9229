import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { compareTrees } from "../compare-trees.js";
import type { Outcome } from "../data-set.js";

/** Real pages: every `.html` file in `pages/`, such as those of Mozilla Readability's tests. */
export default function pages(dataFolder: string): Outcome {
  const folder = join(dataFolder, "pages");
  const names = readdirSync(folder).filter((name) => name.endsWith(".html"));
  return compareTrees(names.map((name) => ({ name, bytes: readFileSync(join(folder, name)) })));
}
