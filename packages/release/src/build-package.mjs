import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { isAbsolute, join, parse, sep } from "node:path";
import { build } from "rolldown";
import { bundledIn, readManifest, ROOT } from "./workspace.mjs";

const TSC = join(ROOT, "node_modules/typescript/bin/tsc");

/**
 * Compiles a package into a few files, with its declarations. Node takes about half a
 * millisecond to load a module, so a file for each source would be a third of the start-up.
 */
export async function buildPackage(folder, destination, { checksTypes }) {
  const manifest = readManifest(folder);
  const bundled = bundledIn(manifest);
  const alias = Object.fromEntries(
    bundled.map((each) => [each.manifest.name, join(each.folder, "src/index.ts")]),
  );
  await build({
    cwd: folder,
    input: entriesOf(manifest),
    platform: "node",
    resolve: { alias },
    external: (name) => !name.startsWith(".") && !isAbsolute(name) && !(name in alias),
    output: {
      dir: destination,
      cleanDir: true,
      chunkFileNames: "[name].chunk.js",
      // Each thread keeps the source, and one wide character makes all of it two bytes a letter.
      charset: "ascii",
      comments: false,
    },
  });
  writeDeclarations(folder, destination, checksTypes);
  for (const each of bundled) bundleDeclarations(each, destination);
}

function writeDeclarations(folder, destination, checksTypes) {
  const options = ["--project", folder, "--outDir", destination, "--emitDeclarationOnly"];
  execFileSync(process.execPath, [TSC, ...options, ...(checksTypes ? [] : ["--noCheck"])], {
    stdio: "inherit",
  });
}

/** Users cannot install a private package, so its declarations go in a folder among the others. */
function bundleDeclarations({ id, folder, manifest }, destination) {
  const files = readdirSync(destination, { recursive: true });
  for (const file of files.filter((name) => name.endsWith(".d.ts"))) {
    const path = join(destination, file);
    const top = "../".repeat(file.split(sep).length - 1) || "./";
    const entry = `${top}${id}/index.js`;
    writeFileSync(path, readFileSync(path, "utf8").replaceAll(`"${manifest.name}"`, `"${entry}"`));
  }
  writeDeclarations(folder, join(destination, id), false);
}

/** What a package exports, and the sources that it lists as being loaded by their path. */
function entriesOf({ exports = {}, entries = [] }) {
  const exported = Object.values(exports).map((file) => `./src/${parse(file).name}.ts`);
  return Object.fromEntries([...exported, ...entries].map((file) => [parse(file).name, file]));
}
