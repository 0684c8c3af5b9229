// Module hooks, which Node runs on a thread of their own.
import { statSync } from "node:fs";
import { readFile } from "node:fs/promises";
import type { InitializeHook, LoadHook, ResolveHook } from "node:module";
import { fileURLToPath } from "node:url";
import { compile } from "./compile.js";

export interface HookData {
  spiderUrl: string;
  /** Specifiers that lead to the command's own copy of a package, so that `instanceof` holds. */
  ownPackages: Record<string, string>;
}

const TYPESCRIPT = /\.(m?ts|tsx)$/;
const MODULE_SYNTAX = /^\s*(import[\s{*"']|export[\s{*])/m;

let ownPackages: Map<string, string>;
/** The spider's file, and all that it reaches by relative imports. */
const usersFiles = new Set<string>();

export const initialize: InitializeHook<HookData> = (data) => {
  ownPackages = new Map(Object.entries(data.ownPackages));
  usersFiles.add(data.spiderUrl);
};

export const resolve: ResolveHook = async (specifier, context, nextResolve) => {
  const ownUrl = ownPackages.get(specifier);
  if (ownUrl) return { url: ownUrl, shortCircuit: true };
  // Node is not asked, or it would guess at the format and warn of a package.json with no "type".
  if (usersFiles.has(specifier)) return { url: specifier, shortCircuit: true };

  const { parentURL = "" } = context;
  const isUsers = usersFiles.has(parentURL) && /^\.\.?(\/|$)/.test(specifier);
  const candidates = isUsers ? spellings(specifier) : [];
  const file = candidates.map((path) => new URL(path, parentURL)).find(isFile);
  if (!file) return nextResolve(specifier, context);
  usersFiles.add(file.href);
  const importAttributes = file.pathname.endsWith(".json") ? { type: "json" } : undefined;
  return { url: file.href, importAttributes, shortCircuit: true };
};

export const load: LoadHook = async (url, context, nextLoad) => {
  const path = url.startsWith("file:") ? fileURLToPath(url) : "";
  const isTypeScript = TYPESCRIPT.test(path);
  if (!isTypeScript && !(usersFiles.has(url) && /\.m?js$/.test(path)))
    return nextLoad(url, context);

  const source = await readFile(path, "utf8");
  if (!isTypeScript && !MODULE_SYNTAX.test(source)) return nextLoad(url, context);
  // A module is a module whatever the nearest package.json says.
  if (isTypeScript) usersFiles.add(url);
  return { format: "module", source: await compile(source, path), shortCircuit: true };
};

/** What TypeScript lets a relative import mean, the source ahead of a stale build beside it. */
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
