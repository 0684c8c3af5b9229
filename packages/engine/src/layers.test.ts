import { layeringOf } from "crawl-testkit";
import { expect, test } from "vitest";

/** From the top down, as in docs/architecture.md. */
const LAYERS = `crawl hub monitor requests verdict render files fetch store url-list items stats scheduler
  throttles secrets cookies transport lib`;

test("each folder imports only from those below it", () => {
  const { imports, unlisted, upward } = layeringOf(import.meta.dirname, LAYERS);
  expect(imports).toBeGreaterThan(100);
  expect(unlisted).toEqual([]);
  expect(upward).toEqual([]);
});
