import { layeringOf } from "crawl-testkit";
import { expect, test } from "vitest";

/** From the top down. */
const LAYERS = `testing ready-made settings spider sitemaps messages forms links selectors
  encoding markup checks load-library.js setup-error.js`;

test("each folder imports only from those below it", () => {
  const { imports, unlisted, upward } = layeringOf(import.meta.dirname, LAYERS);
  expect(imports).toBeGreaterThan(50);
  expect(unlisted).toEqual([]);
  expect(upward).toEqual([]);
});
