import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";

export const ROOT = resolve(import.meta.dirname, "../../..");

export function readManifest(folder) {
  return JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
}

export function writeManifest(folder, manifest) {
  writeFileSync(join(folder, "package.json"), `${JSON.stringify(manifest, null, 2)}\n`);
}

/** The private packages that a package's `bundles` lists. Their code ships inside its own. */
export function bundledIn({ bundles = [] }) {
  return bundles.map((id) => {
    const folder = join(ROOT, "packages", id);
    return { id, folder, manifest: readManifest(folder) };
  });
}

function withBundledDependencies(manifest) {
  const manifests = [...bundledIn(manifest).map((bundled) => bundled.manifest), manifest];
  return { ...manifest, dependencies: dependenciesOf(manifests) };
}

/** The dependencies of several packages as one list, which can hold only one range for each. */
export function dependenciesOf(manifests) {
  const ranges = {};
  for (const { dependencies = {} } of manifests) {
    for (const [name, range] of Object.entries(dependencies)) {
      if ((ranges[name] ??= range) === range) continue;
      throw new Error(`Two packages need ${name}, at ${ranges[name]} and ${range}. Choose one.`);
    }
  }
  return ranges;
}

/** The packages that users install, each after those that it depends on. */
export function publicPackages() {
  const packages = readdirSync(join(ROOT, "packages"))
    .map((id) => ({ id, folder: join(ROOT, "packages", id) }))
    .filter(({ folder }) => existsSync(join(folder, "package.json")))
    .map((found) => ({ ...found, manifest: withBundledDependencies(readManifest(found.folder)) }))
    .filter(({ manifest }) => !manifest.private);
  const withDependencies = (dependent) => [
    ...packages
      .filter(({ manifest }) => manifest.name in dependent.manifest.dependencies)
      .flatMap(withDependencies),
    dependent,
  ];
  return [...new Set(packages.flatMap(withDependencies))];
}
