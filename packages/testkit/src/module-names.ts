import { readdirSync } from "node:fs";

/** The modules in a folder of sources. `dist` will not do: it keeps those that were deleted. */
export function moduleNames(folder: URL): string[] {
  return readdirSync(folder).flatMap((file) => /^([\w-]+)\.ts$/.exec(file)?.[1] ?? []);
}
