import { statSync } from "node:fs";
import { isBuiltin } from "node:module";
import { fileURLToPath, pathToFileURL } from "node:url";
import { tsconfigOf } from "./tsconfig.js";

const RELATIVE = /^\.\.?(\/|$)/;
const ENDINGS = [".ts", ".tsx", ".js", "/index.ts", "/index.tsx", "/index.js"];

/** The user's own file that an import means to TypeScript. There is none for a package. */
export function findImport(specifier: string, parentUrl: string): URL | undefined {
  if (RELATIVE.test(specifier)) {
    const declarations = `${specifier.replace(/\.js$/, "")}.d.ts`;
    const paths = [...spellings(specifier), declarations];
    return paths.map((path) => new URL(path, parentUrl)).find(isFile);
  }
  if (isBuiltin(specifier) || URL.canParse(specifier)) return undefined;
  const paths = tsconfigOf(fileURLToPath(parentUrl)).pathsFor?.(specifier) ?? [];
  // An alias may only say where a package's types are, and Node must still load the package.
  return paths
    .filter((path) => !/\.d\.ts$|[\\/]node_modules[\\/]/.test(path))
    .flatMap(spellings)
    .map((path) => pathToFileURL(path))
    .find(isFile);
}

/** The files that a path may mean. A source beats a build beside it. */
function spellings(path: string): string[] {
  const sources = [path.replace(/\.(m?)js$/, ".$1ts"), path.replace(/\.js$/, ".tsx")];
  const stem = path.replace(/\/$/, "");
  return [...sources, path, ...ENDINGS.map((ending) => stem + ending)];
}

function isFile(url: URL): boolean {
  try {
    return statSync(url).isFile();
  } catch {
    return false;
  }
}
