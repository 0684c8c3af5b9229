import { readFileSync } from "node:fs";
import { join } from "node:path";

export function readJson<Value>(...path: string[]): Value {
  return JSON.parse(readFileSync(join(...path), "utf8"));
}
