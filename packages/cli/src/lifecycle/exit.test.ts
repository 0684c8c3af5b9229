import type { CrawlResult } from "@crawl/core";
import { emptyStats } from "@crawl/core/internal";
import { expect, test } from "vitest";
import { failureOf } from "./exit.js";

test.each([
  ["finished", {}, false],
  ["finished", { failedRequestsCount: 9, pagesCount: 1 }, false],
  ["finished", { failedRequestsCount: 1, skipped: { unchanged: 1 } }, false],
  ["finished", { failedRequestsCount: 1, skipped: { duplicate: 1 } }, true],
  ["maxErrors", { pagesCount: 1 }, true],
  ["stalled", { pagesCount: 1 }, true],
  ["stopped", {}, false],
])("%s with %j is a failure: %s", (reason, counts, isFailure) => {
  const result = { reason, stats: { ...emptyStats(), ...counts } } as CrawlResult;
  expect(failureOf(result) !== undefined).toBe(isFailure);
});
