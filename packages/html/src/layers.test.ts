import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { layeringOf } from "crawl-testkit";
import { expect, test } from "vitest";

/** From the top down. */
const LAYERS = "selectors content markdown encoding markup load-library.js";

test("each folder imports only from those below it", () => {
  const { imports, unlisted, upward } = layeringOf(import.meta.dirname, LAYERS);
  expect(imports).toBeGreaterThan(20);
  expect(unlisted).toEqual([]);
  expect(upward).toEqual([]);
});

test("nothing imports another of our packages", () => {
  const importers = readdirSync(import.meta.dirname, { recursive: true, encoding: "utf8" })
    .filter((file) => file.endsWith(".ts"))
    .filter((file) => /"@crawl\/\w/.test(readFileSync(join(import.meta.dirname, file), "utf8")));
  expect(importers).toEqual([]);
});
