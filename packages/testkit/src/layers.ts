import { readdirSync, readFileSync } from "node:fs";
import { dirname, join, sep } from "node:path";

export interface Layering {
  /** How many imports reach out of their file's folder. */
  imports: number;
  /** Sources in a folder that is not among the layers. */
  unlisted: string[];
  /** Imports of a higher layer, those of types included. */
  upward: { from: string; to: string }[];
}

/** Holds the sources under `root` against `layers`: its folders, from the top down. */
export function layeringOf(root: string, layers: string): Layering {
  const order = layers.trim().split(/\s+/);
  const layerOf = (file: string): number => order.indexOf(file.split(sep)[0]!);
  const sources = readdirSync(root, { recursive: true, encoding: "utf8" }).filter(
    (file) => file.includes(sep) && /(?<!\.test|\.helper|\.contract)\.ts$/.test(file),
  );
  const imports = sources.flatMap((from) => {
    const found = readFileSync(join(root, from), "utf8").matchAll(/"(\.\.\/[^"]+\.js)"/g);
    return Array.from(found, ([, path]) => ({ from, to: join(dirname(from), path!) }));
  });
  return {
    imports: imports.length,
    unlisted: sources.filter((file) => layerOf(file) < 0),
    upward: imports.filter(({ from, to }) => layerOf(to) < layerOf(from)),
  };
}
