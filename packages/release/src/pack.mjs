// npm run pack -- DIR: one tarball for each public package.
import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { stagePackages } from "./stage.mjs";

const [folder] = process.argv.slice(2);
if (!folder) {
  console.error("Name a folder for the tarballs: npm run pack -- DIR");
  process.exit(2);
}
// npm runs scripts in the root, wherever the user is.
const destination = resolve(process.env.INIT_CWD ?? ".", folder);
mkdirSync(destination, { recursive: true });

const stage = mkdtempSync(join(tmpdir(), "crawl-pack-"));
try {
  const options = ["--loglevel=error", "--pack-destination", destination];
  const tarballs = execFileSync("npm", ["pack", ...options, ...(await stagePackages(stage))]);
  for (const name of String(tarballs).trim().split("\n")) console.log(join(destination, name));
} finally {
  rmSync(stage, { recursive: true, force: true });
}
