import { mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

/** Makes an empty folder, and hands its removal to `onFinished` (vitest's `onTestFinished`). */
export function tempFolder(onFinished: (cleanUp: () => void) => void): string {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), "crawl-")));
  onFinished(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}
