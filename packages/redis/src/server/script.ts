import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";

/** A Lua script. It takes a key prefix and a JSON text, and gives a JSON text. */
export interface Script {
  readonly source: string;
  readonly digest: string;
}

/** Joins files of the `lua` folder, for Redis has no `require`. The last is the script's body. */
export function scriptOf(folder: string, ...names: string[]): Script {
  const source = ["prelude", ...names.map((name) => `${folder}/${name}`)]
    .map((path) => readFileSync(createRequire(import.meta.url).resolve(`#lua/${path}.lua`), "utf8"))
    .join("");
  return { source, digest: createHash("sha1").update(source).digest("hex") };
}
