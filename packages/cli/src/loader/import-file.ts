import { realpathSync, statSync } from "node:fs";
import Module, { register } from "node:module";
import { fileURLToPath, pathToFileURL } from "node:url";
import { SetupError } from "@crawl/core";
import { describeError } from "../terminal/describe-error.js";
import type { HookData } from "./hooks.js";

const OWN_PACKAGES = ["@crawl/core", "@crawl/core/testing", "@crawl/engine"];
const EXTENSIONS = /\.(m?ts|tsx|[cm]?js)$/;

/** Imports a user's TypeScript or JavaScript file, wherever it is. Gives its exports. */
export async function importFile(file: string): Promise<Record<string, unknown>> {
  const spiderUrl = pathToFileURL(locate(file)).href;
  const ownPackages = Object.fromEntries(
    OWN_PACKAGES.map((name) => [name, import.meta.resolve(name)]),
  );
  register<HookData>("./hooks.js", import.meta.url, { data: { spiderUrl, ownPackages } });
  redirectRequire(ownPackages);
  process.setSourceMapsEnabled(true);
  try {
    return await import(spiderUrl);
  } catch (cause) {
    throw new SetupError(`Cannot load ${file}. ${explain(cause)}`, { cause });
  }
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
  if (!EXTENSIONS.test(path)) throw new SetupError(`${file} must be a .ts or .js file.`);
  return path;
}

/** Module hooks do not see `require`, and Node 20 has no public way to reach it. */
function redirectRequire(urls: Record<string, string>): void {
  const loader = Module as unknown as {
    _resolveFilename(name: string, ...rest: unknown[]): string;
  };
  const resolve = loader._resolveFilename;
  loader._resolveFilename = (name, ...rest) =>
    Object.hasOwn(urls, name) ? fileURLToPath(urls[name]!) : resolve.call(loader, name, ...rest);
}

function explain(error: unknown): string {
  if (!(error instanceof Error)) return describeError(error);
  // Its message holds the place already.
  if (error.name === "SyntaxError" && error.message.includes("\n    at ")) return error.message;
  const [, missing] = /^Cannot find package '(.+?)'/.exec(error.message) ?? [];
  if (missing) return `${error.message}. Install it in the spider's project.`;
  return describeError(error);
}
