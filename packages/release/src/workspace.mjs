import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";

export const ROOT = resolve(import.meta.dirname, "../../..");

export function readManifest(folder) {
  return JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
}

export function writeManifest(folder, manifest) {
  writeFileSync(join(folder, "package.json"), `${JSON.stringify(manifest, null, 2)}\n`);
}

/** The packages that users install, each after those that it depends on. */
export function publicPackages() {
  const packages = readdirSync(join(ROOT, "packages"))
    .map((id) => ({ id, folder: join(ROOT, "packages", id) }))
    .filter(({ folder }) => existsSync(join(folder, "package.json")))
    .map((found) => ({ ...found, manifest: readManifest(found.folder) }))
    .filter(({ manifest }) => !manifest.private);
  const withDependencies = (dependent) => [
    ...packages
      .filter(({ manifest }) => manifest.name in (dependent.manifest.dependencies ?? {}))
      .flatMap(withDependencies),
    dependent,
  ];
  return [...new Set(packages.flatMap(withDependencies))];
}
