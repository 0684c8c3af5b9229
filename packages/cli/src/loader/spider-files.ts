import { readdirSync, realpathSync, statSync } from "node:fs";
import { basename, extname, join, normalize } from "node:path";
import { SetupError } from "@crawl/core";
import { EXTENSIONS } from "./import-file.js";

const OTHER_FOLDER = /^(\..*|node_modules|tests?|__\w+__)$/;
/** Hidden files, types, tests, and the config of this and of other tools. */
const OTHER_FILE = /^\.|\.(d|test|spec|config)\.\w+$/;

/** Whether the paths stand for a project, as against one spider's file. */
export function isProject(paths: readonly string[]): boolean {
  return paths.length > 1 || paths.some(isFolder);
}

/** The files, among these and in these folders, that might hold spiders. None is imported. */
export function spiderFiles(paths: readonly string[]): string[] {
  // By real path, so that a link gives no file twice and cannot lead round in a circle.
  const seen = new Set<string>();
  const filesAt = (path: string): string[] => {
    const isOne = !isFolder(path);
    if (isOne && !mightHoldSpiders(path)) return [];
    const real = realPathOf(path);
    if (seen.has(real)) return [];
    seen.add(real);
    return isOne ? [path] : entriesOf(path).flatMap(filesAt);
  };
  for (const path of paths) checkExists(path);
  return paths.map(normalize).flatMap(filesAt);
}

function entriesOf(folder: string): string[] {
  try {
    return readdirSync(folder)
      .filter((name) => !OTHER_FOLDER.test(name))
      .sort(new Intl.Collator("en", { numeric: true }).compare)
      .map((name) => join(folder, name));
  } catch (cause) {
    const { code } = cause as NodeJS.ErrnoException;
    throw new SetupError(`Cannot read the folder ${folder} (${code}).`, { cause });
  }
}

function mightHoldSpiders(file: string): boolean {
  return hasSpidersName(file) && !isBuiltBesideSource(file);
}

export function hasSpidersName(file: string): boolean {
  return EXTENSIONS.includes(extname(file)) && !OTHER_FILE.test(basename(file));
}

/** As for an import, `books.ts` stands for the `books.js` that was compiled from it. */
export function isBuiltBesideSource(file: string): boolean {
  const source = file.replace(/\.(m?)js$/, ".$1ts");
  return source !== file && statSync(source, { throwIfNoEntry: false }) !== undefined;
}

function checkExists(path: string): void {
  try {
    statSync(path);
  } catch (cause) {
    const { code } = cause as NodeJS.ErrnoException;
    const problem =
      code === "ENOENT" ? `There is no file or folder ${path}` : `Cannot read ${path} (${code})`;
    throw new SetupError(`${problem}. Check the path.`, { cause });
  }
}

export function isFolder(path: string): boolean {
  try {
    return statSync(path).isDirectory();
  } catch {
    return false;
  }
}

function realPathOf(path: string): string {
  try {
    return realpathSync(path);
  } catch {
    return path;
  }
}
