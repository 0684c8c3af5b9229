import { createRequire } from "node:module";
import { extname } from "node:path";
import { pathToFileURL } from "node:url";
import type * as Esbuild from "esbuild";

const IDLE_MS = 200;

// Required, since importing a large CommonJS file makes Node scan it for exports first.
const esbuild: typeof Esbuild = createRequire(import.meta.url)("esbuild");

let running = 0;
let idleTimer: NodeJS.Timeout | undefined;

/** Gives JavaScript that this Node runs, with a source map. Types are removed, never checked. */
export async function compile(source: string, path: string): Promise<string> {
  running++;
  clearTimeout(idleTimer);
  try {
    const { code } = await esbuild.transform(source, {
      loader: extname(path).replace(/^\.m?/, "") as Esbuild.Loader,
      target: `node${process.versions.node}`,
      sourcefile: pathToFileURL(path).href,
      sourcemap: "inline",
      sourcesContent: false,
    });
    return code;
  } catch (error) {
    const [fault] = (error as Partial<Esbuild.TransformFailure>).errors ?? [];
    throw fault?.location ? syntaxError(path, fault.text, fault.location) : error;
  } finally {
    // esbuild is a child process, which should not sit through a crawl of days.
    if (--running === 0) idleTimer = setTimeout(() => void esbuild.stop(), IDLE_MS);
  }
}

function syntaxError(path: string, text: string, at: Esbuild.Location): SyntaxError {
  const column = Buffer.from(at.lineText).subarray(0, at.column).toString().length;
  const caret = `${at.lineText.slice(0, column).replace(/\S/g, " ")}^`;
  const place = `${path}:${at.line}:${column + 1}`;
  return new SyntaxError(`${text}\n    at ${place}\n\n${at.lineText}\n${caret}`);
}
