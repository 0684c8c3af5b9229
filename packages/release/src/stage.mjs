import { execFileSync } from "node:child_process";
import { cpSync, mkdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { publicPackages, ROOT, writeManifest } from "./workspace.mjs";

const TSC = join(ROOT, "node_modules/typescript/bin/tsc");

/**
 * Writes each public package, as it ships, to a folder of its own, and gives those folders. It
 * compiles afresh, because a working `dist` keeps the output of sources that are long gone.
 */
export function stagePackages(destination) {
  rmSync(destination, { recursive: true, force: true });
  const packages = publicPackages();
  const versions = new Map(packages.map(({ manifest }) => [manifest.name, manifest.version]));

  return packages.map(({ id, folder, manifest }) => {
    const staged = join(destination, id);
    mkdirSync(staged, { recursive: true });
    writeManifest(staged, shippedManifest(manifest, versions));
    cpSync(join(ROOT, "LICENSE"), join(staged, "LICENSE"));
    for (const entry of manifest.files.filter((name) => name !== "dist")) {
      cpSync(join(folder, entry), join(staged, entry), { recursive: true });
    }
    // From git, npm ignores our lockfile, and a newer library's types must not fail an install.
    const options = ["--project", folder, "--outDir", join(staged, "dist"), "--noCheck"];
    execFileSync(process.execPath, [TSC, ...options], { stdio: "inherit" });
    return staged;
  });
}

function shippedManifest(manifest, versions) {
  const shipped = { ...manifest, scripts: undefined, devDependencies: undefined };
  const pin = (name, range) => (/^workspace:/.test(range) ? versions.get(name) : range);
  return JSON.parse(JSON.stringify(shipped), pin);
}
