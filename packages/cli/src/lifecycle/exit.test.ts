import { SetupError } from "@crawl/core";
import { expect, test } from "vitest";
import { outcomeOf } from "./exit.js";

const missed = [{ message: "Too few." }];

test.each([
  [{ reason: "finished" }, 0],
  [{ reason: "stopped" }, 0],
  [{ reason: "maxPages", missed }, 3],
  [{ reason: "finished", failure: "Every request failed.", missed }, 1],
  [{ reason: "maxErrors", missed }, 1],
  [{ reason: "stalled" }, 1],
  [{ reason: "failed", error: new SetupError("No such file.") }, 2],
])("%j exits with %i", (result, expected) => {
  const { code, problems } = outcomeOf({ missed: [], ...result });
  expect([code, problems.length]).toEqual([expected, Math.sign(expected)]);
});
