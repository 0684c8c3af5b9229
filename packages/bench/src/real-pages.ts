import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";

/** The `.html` files in the folder that `CRAWL_PAGES` names, if it is set. */
export function realPages(): Buffer[] | undefined {
  const folder = process.env.CRAWL_PAGES;
  if (!folder) return undefined;
  const names = readdirSync(folder).filter((name) => name.endsWith(".html"));
  if (names.length === 0) throw new Error(`CRAWL_PAGES is ${folder}, which has no .html files.`);
  return names.map((name) => readFileSync(join(folder, name)));
}
