import { layeringOf } from "crawl-testkit";
import { expect, test } from "vitest";

/** From the top down. */
const LAYERS = `testing spiders settings spider sitemaps response data forms links request json checks
  setup-error.js`;

/** A request's callback takes a `Response`, and its error may hold one. Both need only the type. */
const TYPES_OF_RESPONSE = [
  { from: "request/request-error.ts", to: "response/response.js" },
  { from: "request/request.ts", to: "response/response.js" },
];

test("each folder imports only from those below it", () => {
  const { imports, unlisted, upward } = layeringOf(import.meta.dirname, LAYERS);
  expect(imports).toBeGreaterThan(50);
  expect(unlisted).toEqual([]);
  expect(upward).toEqual(TYPES_OF_RESPONSE);
});
