import { readdirSync, readFileSync } from "node:fs";
import { dirname, join, sep } from "node:path";
import { expect, test } from "vitest";

/** From the top down, as in docs/architecture.md. */
const LAYERS =
  "crawl observe visit saved robots download context scheduler throttles http job url-list outputs origins time collections".split(
    " ",
  );

test("each folder imports only from those below it", () => {
  const layerOf = (file) => LAYERS.indexOf(file.split(sep)[0]);
  const sources = readdirSync(import.meta.dirname, { recursive: true, encoding: "utf8" }).filter(
    (file) => file.includes(sep) && /(?<!\.test|\.suite)\.ts$/.test(file),
  );
  const imports = sources.flatMap((file) =>
    [...readFileSync(join(import.meta.dirname, file), "utf8").matchAll(/"(\.\.\/[^"]+\.js)"/g)].map(
      ([, path]) => [file, join(dirname(file), path)],
    ),
  );
  expect(imports.length).toBeGreaterThan(100);
  expect(sources.filter((file) => layerOf(file) < 0)).toEqual([]);
  expect(imports.filter(([from, to]) => layerOf(to) < layerOf(from))).toEqual([]);
});
