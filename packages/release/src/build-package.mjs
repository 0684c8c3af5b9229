import { execFileSync } from "node:child_process";
import { isAbsolute, join, parse } from "node:path";
import { build } from "rolldown";
import { readManifest, ROOT } from "./workspace.mjs";

const TSC = join(ROOT, "node_modules/typescript/bin/tsc");

/**
 * Compiles a public package into a few files, with its declarations. Node takes about half a
 * millisecond to load a module, so a file for each source would be a third of the start-up.
 */
export async function buildPackage(folder, destination, { checksTypes }) {
  await build({
    cwd: folder,
    input: entriesOf(readManifest(folder)),
    platform: "node",
    external: (specifier) => !specifier.startsWith(".") && !isAbsolute(specifier),
    output: { dir: destination, cleanDir: true, chunkFileNames: "[name].chunk.js" },
  });
  const options = ["--project", folder, "--outDir", destination, "--emitDeclarationOnly"];
  execFileSync(process.execPath, [TSC, ...options, ...(checksTypes ? [] : ["--noCheck"])], {
    stdio: "inherit",
  });
}

/** What a package exports, and the sources that it lists as being loaded by their path. */
function entriesOf({ exports = {}, entries = [] }) {
  const exported = Object.values(exports).map((file) => `./src/${parse(file).name}.ts`);
  return Object.fromEntries([...exported, ...entries].map((file) => [parse(file).name, file]));
}
