import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { extname } from "node:path";
import { pathToFileURL } from "node:url";
import type * as Esbuild from "esbuild";
import type { Exports } from "./re-exports.js";
import { tsconfigOf } from "./tsconfig.js";

/** Long enough to span the gap between two files of one spider, which is a few milliseconds. */
const IDLE_MS = 200;

const require = createRequire(import.meta.url);
// On first use, and by `require`, since `import` first scans a CommonJS file for its exports.
const esbuild = (): typeof Esbuild => require("esbuild");

let running = 0;
let idleTimer: NodeJS.Timeout | undefined;

/** Gives JavaScript that this Node runs, with a source map. Types are removed, never checked. */
export function compileSync(source: string, path: string): string {
  try {
    return esbuild().transformSync(source, optionsFor(source, path)).code;
  } catch (error) {
    throw asSyntaxError(error, path);
  } finally {
    stopWhenIdle();
  }
}

/** The same, without the thread that esbuild starts in order to block. */
export async function compile(source: string, path: string): Promise<string> {
  running++;
  try {
    return (await esbuild().transform(source, optionsFor(source, path))).code;
  } catch (error) {
    throw asSyntaxError(error, path);
  } finally {
    running--;
    stopWhenIdle();
  }
}

/** What one of the user's files exports at run time. It is bundled to find out, and never run. */
export function exportsOfFile(path: string, bundle = true): Exports {
  try {
    const { metafile } = esbuild().buildSync({
      entryPoints: [path],
      bundle,
      resolveExtensions: [".ts", ".tsx", ".js", ".json", ".d.ts"],
      loader: { ".d.ts": "empty" },
      packages: "external",
      platform: "node",
      format: "esm",
      metafile: true,
      write: false,
      logLevel: "silent",
    });
    const { exports: names, entryPoint } = Object.values(metafile.outputs)[0]!;
    // What CommonJS exports, or `export *` takes from a package, is known only as it runs.
    const mayHaveMore =
      metafile.inputs[entryPoint!]?.format === "cjs" ||
      /\bexport\s*\*/.test(readFileSync(path, "utf8"));
    return { names, isComplete: !mayHaveMore };
  } catch {
    // The fault may lie in a file that it imports. Any that matters is reported as the files load.
    return bundle ? exportsOfFile(path, false) : { names: [], isComplete: false };
  } finally {
    stopWhenIdle();
  }
}

function optionsFor(source: string, path: string): Esbuild.TransformOptions {
  const { experimentalDecorators } = /(?:^|[\s(])@\w/.test(source) ? tsconfigOf(path) : {};
  return {
    tsconfigRaw: { compilerOptions: { experimentalDecorators } },
    loader: extname(path).replace(/^\.m?/, "") as Esbuild.Loader,
    target: `node${process.versions.node}`,
    sourcefile: pathToFileURL(path).href,
    sourcemap: "inline",
    sourcesContent: false,
  };
}

/** esbuild is a child process, which should not stay through a crawl of days. */
function stopWhenIdle(): void {
  clearTimeout(idleTimer);
  idleTimer = setTimeout(() => running === 0 && void esbuild().stop(), IDLE_MS);
}

/** Shows the line, with a caret under the mistake. esbuild counts columns in bytes. */
function asSyntaxError(error: unknown, path: string): unknown {
  const [first] = (error as Partial<Esbuild.TransformFailure>).errors ?? [];
  if (!first?.location) return error;
  const { line, lineText, column: bytes } = first.location;
  const before = Buffer.from(lineText).subarray(0, bytes).toString();
  const place = `${path}:${line}:${before.length + 1}`;
  const caret = `${before.replace(/\S/g, " ")}^`;
  return new SyntaxError(`${first.text}\n    at ${place}\n\n${lineText}\n${caret}`);
}
