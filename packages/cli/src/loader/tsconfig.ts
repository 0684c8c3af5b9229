import { createRequire } from "node:module";
import { dirname } from "node:path";
import type * as GetTsconfig from "get-tsconfig";

export interface Tsconfig {
  readonly experimentalDecorators?: boolean;
  /** The paths that `paths` and `baseUrl` give for an import, the best first. */
  readonly pathsFor?: GetTsconfig.PathsMatcher | null;
}

const require = createRequire(import.meta.url);
const byFolder = new Map<string, Tsconfig>();

/** What the nearest `tsconfig.json` says of how a file loads. */
export function tsconfigOf(file: string): Tsconfig {
  const folder = dirname(file);
  if (!byFolder.has(folder)) byFolder.set(folder, read(folder));
  return byFolder.get(folder)!;
}

function read(folder: string): Tsconfig {
  // On first use, since most spiders never need it.
  const { getTsconfig, createPathsMatcher }: typeof GetTsconfig = require("get-tsconfig");
  try {
    const found = getTsconfig(folder);
    const experimentalDecorators = found?.config.compilerOptions?.experimentalDecorators;
    return { experimentalDecorators, pathsFor: found && createPathsMatcher(found) };
  } catch {
    return {}; // It may extend a package that is installed only for development.
  }
}
