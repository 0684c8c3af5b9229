import { existsSync, statSync } from "node:fs";
import { dirname, join, relative, sep } from "node:path";
import { SetupError } from "@crawl/core";
import { checkConfig, type Config, isPlainObject } from "@crawl/core/internal";
import { printWarning } from "../terminal/messages.js";
import { EXTENSIONS, importFile } from "./import-file.js";
import { isBuiltBesideSource } from "./spider-files.js";

const WRITABLE_BY_ALL = 0o002;

/** The settings that a spider's project gives it, if it is in one. */
export async function loadConfig(spiderFile: string): Promise<Config | undefined> {
  const file = configFor(dirname(spiderFile));
  return file ? readConfig(file, spiderFile) : undefined;
}

/** `own` is a path that the user named, whose owner is therefore trusted. */
export async function readConfig(file: string, own: string): Promise<Config> {
  checkIsUsers(file, own);
  return checkConfig(defaultOf(await importFile(file)), file);
}

/** The config of the spiders in a folder: the one in it, or else the one in the folder above. */
export function configFor(folder: string): string | undefined {
  return configIn(folder) ?? configIn(join(folder, ".."));
}

/** Warns of spiders that lie too deep to read a config which is in the working folder or below it. */
export function warnIfOutOfReach(spiderFiles: readonly string[]): void {
  for (const folder of new Set(spiderFiles.map((file) => relative(".", dirname(file))))) {
    const steps = folder.split(sep);
    if (steps[0] === ".." || steps.length < 2) continue;
    const folders = steps.map((_, up) => join(folder, "../".repeat(up))).concat(".");
    const depth = folders.findIndex((each) => configsIn(each).length > 0);
    if (depth < 2) continue;
    printWarning(
      `The spiders in ${folder} do not read ${configsIn(folders[depth]!)[0]}, which is more than one ` +
        `folder above them. To use it, write ${join(folder, "../crawl.config.ts")} with: ` +
        `export { default } from "${"../".repeat(depth - 1)}crawl.config";`,
    );
  }
}

function configsIn(folder: string): string[] {
  const files = EXTENSIONS.map((extension) => join(folder, `crawl.config${extension}`));
  return files.filter((file) => existsSync(file) && !isBuiltBesideSource(file));
}

export function configIn(folder: string): string | undefined {
  const files = configsIn(folder);
  if (files.length <= 1) return files[0];
  throw new SetupError(`A folder can have one config. Keep only one of ${files.join(" and ")}.`);
}

/** A config is code, and the folder above a spider may be /tmp, where anyone can leave one. */
function checkIsUsers(file: string, own: string): void {
  const trusted = [0, process.getuid?.(), statSync(own).uid];
  if (trusted.includes(statSync(file).uid) || !(statSync(dirname(file)).mode & WRITABLE_BY_ALL))
    return;
  throw new SetupError(
    `${file} belongs to another user, in a folder that anyone can write to, so it is not run. ` +
      "Move the spider, or put a crawl.config.ts of your own beside it.",
  );
}

/** A module that was compiled to CommonJS has its default export one level down. */
function defaultOf({ default: exported }: Record<string, unknown>): unknown {
  return isPlainObject(exported) && "__esModule" in exported ? exported.default : exported;
}
