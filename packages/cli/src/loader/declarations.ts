import { readFileSync } from "node:fs";
import { bareCode } from "./bare-code.js";
import { type SpiderClass, spiderExports } from "./find-spider.js";
import { importFile, importsOf } from "./import-file.js";

/** Where a class comes from, whichever other files export it again. */
export interface Declaration {
  /** The file's real path. */
  path: string;
  exportName: string;
  isAbstract: boolean;
  /** The file has its `class` statement, and does not just get it from a function or a package. */
  isWritten: boolean;
}

const declarations = new WeakMap<object, Declaration>();
const traced = new Set<string>();

/** Nothing, unless one of the files that have been traced exports it. */
export function declarationOf(spiderClass: object): Declaration | undefined {
  return declarations.get(spiderClass);
}

/** Notes the spiders that a loaded file exports, and those of all that it imports. */
export async function traceDeclarations(path: string): Promise<void> {
  if (traced.has(path)) return;
  traced.add(path);
  // Its imports go first, so that a file which only hands a class on is not taken for its source.
  for (const imported of await importsOf(path)) await traceDeclarations(imported);
  // An import that failed and was caught has nothing to note.
  const exported = spiderExports(await importFile(path).catch(() => ({})));
  const source = exported.size > 0 ? bareCode(readFileSync(path, "utf8")) : "";
  for (const [exportName, spiderClass] of exported) {
    const statement = statementOf(spiderClass, source);
    const earlier = declarations.get(spiderClass);
    if (earlier && (earlier.isWritten || !statement)) continue;
    const isAbstract = statement?.startsWith("abstract") ?? false;
    declarations.set(spiderClass, { path, exportName, isAbstract, isWritten: Boolean(statement) });
  }
}

/** `abstract` leaves no trace in the compiled class, so it is looked for in the source. */
function statementOf({ name }: SpiderClass, source: string): string | undefined {
  const statements = source.matchAll(
    /^[ \t]*(?:export\s+(?:default\s+)?)?((?:abstract\s+)?class)\b\s*([\p{ID_Continue}$]*)/gmu,
  );
  const isIt = (written = ""): boolean =>
    written === name || (["", "extends"].includes(written) && name === "default");
  return [...statements].find(([, , written]) => isIt(written))?.[1];
}
