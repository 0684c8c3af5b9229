// The root's `prepare` script. Installed from git, the root is a bundle of the public packages:
// npm links each to a folder in release/, which this fills. pnpm links them to packages/ instead.
import { join } from "node:path";
import { stagePackages } from "./stage.mjs";
import { ROOT } from "./workspace.mjs";

if (/npm-cli\.js$/.test(process.env.npm_execpath)) await stagePackages(join(ROOT, "release"));
