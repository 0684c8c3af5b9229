// Module hooks. Each file stays a module of its own, so Node keeps the order of imports, the names
// of classes and `import.meta`, all of which a bundle would change.
import { readFileSync } from "node:fs";
import type {
  LoadFnOutput,
  LoadHook,
  LoadHookContext,
  ResolveFnOutput,
  ResolveHook,
} from "node:module";
import { fileURLToPath } from "node:url";
import { compileFunction } from "node:vm";
import type { MessagePort } from "node:worker_threads";
import { compile, compileSync, exportsOfFile } from "./compile.js";
import { findImport } from "./find-import.js";
import { jsonModule } from "./json-module.js";
import { allowTypeReExports } from "./re-exports.js";
import { compileThrough } from "./shared-compiler.js";

export interface HookData {
  /** The URL of the command's own copy of each package, so that `instanceof` holds. */
  ownPackages: Map<string, string>;
  /** Leads to the thread that compiles for this one. */
  compiler?: MessagePort;
}

// The hooks may run on another thread, so the command speaks to them through specifiers.
/** Before a URL, it marks the file as the user's. */
export const USERS_FILE = "crawl-file:";
/** Before a URL, it gives a module that lists the user's files which that one has imported. */
export const IMPORTS_OF = "crawl-imports:";

const TYPESCRIPT = /\.(m?ts|tsx)$/;
const JAVASCRIPT = /\.m?js$/;

let ownPackages: HookData["ownPackages"];
let compiler: HookData["compiler"];
/** The files of spiders and configs, and all that they reach by relative imports and aliases. */
const usersFiles = new Set<string>();
const importsByFile = new Map<string, string[]>();

export function initialize(data: HookData): void {
  ({ ownPackages, compiler } = data);
}

export const resolve: ResolveHook = (specifier, context, nextResolve) => {
  const ownUrl = ownPackages.get(specifier);
  if (ownUrl) return { url: ownUrl, shortCircuit: true };
  if (specifier.startsWith(IMPORTS_OF)) return listImports(specifier.slice(IMPORTS_OF.length));
  if (specifier.startsWith(USERS_FILE))
    usersFiles.add((specifier = specifier.slice(USERS_FILE.length)));
  // Node is not asked, or it would guess at the format and warn of a package.json with no "type".
  if (usersFiles.has(specifier)) return { url: specifier, shortCircuit: true };

  const { parentURL = "", conditions } = context;
  const isUsersImport = usersFiles.has(parentURL) && [...conditions].includes("import");
  const file = isUsersImport && findImport(specifier, parentURL);
  if (!file) return nextResolve(specifier, context);
  usersFiles.add(file.href);
  if (!importsByFile.get(parentURL)?.push(file.href)) importsByFile.set(parentURL, [file.href]);
  const importAttributes = file.pathname.endsWith(".json") ? { type: "json" } : undefined;
  return { url: file.href, importAttributes, shortCircuit: true };
};

function listImports(url: string): ResolveFnOutput {
  const source = `export default ${JSON.stringify(importsByFile.get(url) ?? [])}`;
  return { url: `data:text/javascript,${encodeURIComponent(source)}`, shortCircuit: true };
}

export const loadSync: LoadHook = (url, context, nextLoad) => {
  const file = readModule(url);
  if (!file) return loadJson(url, context) ?? nextLoad(url, context);
  if (compiler) return asModule(compileThrough(compiler, file.source, url));
  return asModule(withoutTypes(compileSync(file.source, file.path), url));
};

export const load: LoadHook = async (url, context, nextLoad) => {
  const file = readModule(url);
  if (!file) return loadJson(url, context) ?? nextLoad(url, context);
  if (compiler) return asModule(compileThrough(compiler, file.source, url));
  return asModule(await compileModule(file.source, url));
};

export async function compileModule(source: string, url: string): Promise<string> {
  return withoutTypes(await compile(source, fileURLToPath(url)), url);
}

/** `require` gives no attributes, and gets Node's own JSON. */
function loadJson(url: string, { importAttributes }: LoadHookContext): LoadFnOutput | undefined {
  if (!usersFiles.has(url) || importAttributes?.type !== "json") return undefined;
  const path = fileURLToPath(url);
  return asModule(jsonModule(readFileSync(path, "utf8"), path));
}

/** Deals with the types that the compiler could not tell from values. */
function withoutTypes(code: string, url: string): string {
  if (!TYPESCRIPT.test(fileURLToPath(url))) return code;
  return allowTypeReExports(code, (specifier) => {
    const file = ownPackages.has(specifier) ? undefined : findImport(specifier, url);
    return file ? exportsOfFile(fileURLToPath(file)) : { names: [], isComplete: false };
  });
}

/** Reads any TypeScript, and the user's JavaScript unless it is CommonJS. Node loads the rest. */
function readModule(url: string): { path: string; source: string } | undefined {
  const path = url.startsWith("file:") ? fileURLToPath(url) : "";
  if (TYPESCRIPT.test(path)) {
    usersFiles.add(url);
    return { path, source: path.endsWith(".d.ts") ? "" : readFileSync(path, "utf8") };
  }
  if (!usersFiles.has(url) || !JAVASCRIPT.test(path)) return undefined;
  const source = readFileSync(path, "utf8");
  return parsesAsCommonJs(source) ? undefined : { path, source };
}

/** CommonJS is the body of a function, where `import`, `export` and a bare `await` cannot be. */
function parsesAsCommonJs(source: string): boolean {
  try {
    compileFunction(source);
    return true;
  } catch {
    return false;
  }
}

/** An ES module, whatever the nearest package.json says. */
function asModule(source: string): LoadFnOutput {
  return { format: "module", source, shortCircuit: true };
}
