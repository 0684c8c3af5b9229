import { realpathSync, statSync } from "node:fs";
import { createRequire } from "node:module";
import { extname } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { SetupError } from "@crawl/core";
import { describeError } from "../terminal/describe-error.js";
import { IMPORTS_OF, USERS_FILE } from "./hooks.js";
import { registerHooks } from "./register-hooks.js";

/** TypeScript's come first. */
export const EXTENSIONS = [".ts", ".mts", ".tsx", ".js", ".mjs", ".cjs"];

/** Imports a user's TypeScript or JavaScript file, wherever it is. Gives its exports. */
export async function importFile(file: string): Promise<Record<string, unknown>> {
  const url = pathToFileURL(locate(file)).href;
  registerHooks();
  process.setSourceMapsEnabled(true);
  try {
    return await import(USERS_FILE + url);
  } catch (cause) {
    throw new SetupError(`Cannot load ${file}. ${explain(cause)}`, { cause });
  }
}

/** The user's own code that a file has imported or required. Both are given as real paths. */
export async function importsOf(path: string): Promise<string[]> {
  const imported: string[] = (await import(IMPORTS_OF + pathToFileURL(path).href)).default;
  const required = createRequire(import.meta.url).cache[path]?.children ?? [];
  return [...imported.map((url) => fileURLToPath(url)), ...required.map(({ id }) => id)]
    .filter((each) => EXTENSIONS.includes(extname(each)) && !/[\\/]node_modules[\\/]/.test(each))
    .map((each) => realpathSync(each));
}

function locate(file: string): string {
  let path: string;
  try {
    path = realpathSync(file);
  } catch (cause) {
    const { code } = cause as NodeJS.ErrnoException;
    const problem =
      code === "ENOENT" ? `There is no file ${file}` : `Cannot read ${file} (${code})`;
    throw new SetupError(`${problem}. Check the path, or write a spider with: crawl new NAME`);
  }
  if (statSync(path).isDirectory()) {
    throw new SetupError(`${file} is a folder. Name the spider's own .ts or .js file.`);
  }
  if (!EXTENSIONS.includes(extname(path)))
    throw new SetupError(`${file} must be a .ts or .js file.`);
  return path;
}

function explain(error: unknown): string {
  if (!(error instanceof Error)) return describeError(error);
  // The compiler's message already names the file and the line.
  if (error.name === "SyntaxError" && error.message.includes("\n    at ")) return error.message;
  const [, missing] = /^Cannot find package '(.+?)'/.exec(error.message) ?? [];
  if (missing) return `${error.message}. Install it in the spider's project.`;
  return describeError(error);
}
