// Module hooks. Each file stays a module of its own, so Node keeps the order of imports, the names
// of classes and `import.meta`, all of which a bundle would change.
import { readFileSync, statSync } from "node:fs";
import type { LoadFnOutput, LoadHook, ResolveHook } from "node:module";
import { fileURLToPath } from "node:url";
import { compileFunction } from "node:vm";
import { compile, compileSync } from "./compile.js";

export interface HookData {
  spiderUrl: string;
  /** The URL of the command's own copy of each package, so that `instanceof` holds. */
  ownPackages: Map<string, string>;
}

const TYPESCRIPT = /\.(m?ts|tsx)$/;
const JAVASCRIPT = /\.m?js$/;
const RELATIVE = /^\.\.?(\/|$)/;

let ownPackages: HookData["ownPackages"];
/** The spider's file, and all that it reaches by relative imports. */
const usersFiles = new Set<string>();

export function initialize(data: HookData): void {
  ownPackages = data.ownPackages;
  usersFiles.add(data.spiderUrl);
}

export const resolve: ResolveHook = (specifier, context, nextResolve) => {
  const ownUrl = ownPackages.get(specifier);
  if (ownUrl) return { url: ownUrl, shortCircuit: true };
  // Node is not asked, or it would guess at the format and warn of a package.json with no "type".
  if (usersFiles.has(specifier)) return { url: specifier, shortCircuit: true };

  const { parentURL = "", conditions } = context;
  const isUsersImport = usersFiles.has(parentURL) && [...conditions].includes("import");
  const candidates = isUsersImport && RELATIVE.test(specifier) ? spellings(specifier) : [];
  const file = candidates.map((path) => new URL(path, parentURL)).find(isFile);
  if (!file) return nextResolve(specifier, context);
  usersFiles.add(file.href);
  const importAttributes = file.pathname.endsWith(".json") ? { type: "json" } : undefined;
  return { url: file.href, importAttributes, shortCircuit: true };
};

export const loadSync: LoadHook = (url, context, nextLoad) => {
  const file = readModule(url);
  return file ? asModule(compileSync(file.source, file.path)) : nextLoad(url, context);
};

export const load: LoadHook = async (url, context, nextLoad) => {
  const file = readModule(url);
  return file ? asModule(await compile(file.source, file.path)) : nextLoad(url, context);
};

/** Reads any TypeScript, and the user's JavaScript unless it is CommonJS. Node loads the rest. */
function readModule(url: string): { path: string; source: string } | undefined {
  const path = url.startsWith("file:") ? fileURLToPath(url) : "";
  if (TYPESCRIPT.test(path)) {
    usersFiles.add(url);
    return { path, source: readFileSync(path, "utf8") };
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

/** The files that a relative import may mean in TypeScript. A source beats a build beside it. */
function spellings(specifier: string): string[] {
  const endings = [".ts", ".tsx", ".js", "/index.ts", "/index.js"];
  const source = specifier.replace(/\.(m?)js$/, ".$1ts");
  return [source, specifier, ...endings.map((ending) => specifier.replace(/\/$/, "") + ending)];
}

function isFile(url: URL): boolean {
  try {
    return statSync(url).isFile();
  } catch {
    return false;
  }
}
