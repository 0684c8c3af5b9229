import { cpSync, mkdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { buildPackage } from "./build-package.mjs";
import { publicPackages, ROOT, writeManifest } from "./workspace.mjs";

/** Writes each public package, as it ships, to a folder of its own, and gives those folders. */
export async function stagePackages(destination) {
  rmSync(destination, { recursive: true, force: true });
  const packages = publicPackages();
  const versions = new Map(packages.map(({ manifest }) => [manifest.name, manifest.version]));

  for (const { id, folder, manifest } of packages) {
    const staged = join(destination, id);
    mkdirSync(staged, { recursive: true });
    writeManifest(staged, shippedManifest(manifest, versions));
    cpSync(join(ROOT, "LICENSE"), join(staged, "LICENSE"));
    for (const entry of manifest.files.filter((name) => name !== "dist")) {
      cpSync(join(folder, entry), join(staged, entry), { recursive: true });
    }
    // From git, npm ignores our lockfile, and a newer library's types must not fail an install.
    await buildPackage(folder, join(staged, "dist"), { checksTypes: false });
  }
  return packages.map(({ id }) => join(destination, id));
}

function shippedManifest(manifest, versions) {
  const shipped = {
    ...manifest,
    scripts: undefined,
    devDependencies: undefined,
    entries: undefined,
    bundles: undefined,
  };
  const pin = (name, range) => (/^workspace:/.test(range) ? versions.get(name) : range);
  return JSON.parse(JSON.stringify(shipped), pin);
}
