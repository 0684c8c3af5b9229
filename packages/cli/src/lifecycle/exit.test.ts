import type { CrawlResult } from "@crawl/core";
import { emptyStats } from "@crawl/core/internal";
import { expect, test } from "vitest";
import { failureOf } from "./exit.js";

test.each([
  ["finished", {}, false],
  ["finished", { failedRequestsCount: 9, pagesCount: 1 }, false],
  ["finished", { failedRequestsCount: 1, skipped: { unchanged: 1 } }, false],
  ["finished", { failedRequestsCount: 1, skipped: { duplicate: 1 } }, true],
  ["finished", { pagesCount: 2, spiderErrorsCount: 2 }, true],
  ["finished", { pagesCount: 2, spiderErrorsCount: 1 }, false],
  ["finished", { pagesCount: 2, spiderErrorsCount: 2, itemsScraped: 1 }, false],
  ["maxErrors", { pagesCount: 1 }, true],
  ["stalled", { pagesCount: 1 }, true],
  ["stopped", {}, false],
])("%s with %j is a failure: %s", (reason, counts, isFailure) => {
  const result = { reason, stats: { ...emptyStats(), ...counts } } as CrawlResult;
  expect(failureOf(result, { fetches: 0, callbacks: 0 }) !== undefined).toBe(isFailure);
});
