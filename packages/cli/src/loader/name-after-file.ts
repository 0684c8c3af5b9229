import { parse, resolve, sep } from "node:path";
import type { SpiderClass } from "./find-spider.js";

/** What JavaScript, and then tsc, call a class that was exported without a name. */
const NO_NAME = /^(default(_\d+)?)?$/;
const BUILD_FOLDERS = ["src", "dist", "lib", "build"];

/** Gives an anonymous class its file's name, since a job is identified by its spider's name. */
export function nameAfterFile(spiderClass: SpiderClass, file: string): void {
  if (!NO_NAME.test(spiderClass.name)) return;
  const { dir, name } = parse(resolve(file));
  const folder = dir.split(sep).findLast((each) => !BUILD_FOLDERS.includes(each));
  Object.defineProperty(spiderClass, "name", { value: (name === "index" && folder) || name });
}
