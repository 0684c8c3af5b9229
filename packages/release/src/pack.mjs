// npm run pack -- DIR: one tarball for each public package.
import { execSync } from "node:child_process";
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
  // Through a shell, since on Windows npm is a batch file. So no path goes on the command line.
  const env = { ...process.env, npm_config_pack_destination: destination };
  for (const cwd of await stagePackages(stage)) {
    const tarball = execSync("npm pack --loglevel=error", { cwd, env, encoding: "utf8" });
    console.log(join(destination, tarball.trim()));
  }
} finally {
  rmSync(stage, { recursive: true, force: true });
}
