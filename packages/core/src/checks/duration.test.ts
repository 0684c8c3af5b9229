import fc from "fast-check";
import { expect, test } from "vitest";
import { parseDurationMs } from "./duration.js";

test.each([
  [0.5, 500],
  ["500ms", 500],
  ["2s", 2000],
  [" 1.5 m", 90_000],
  ["1h", 3_600_000],
  ["7d", 604_800_000],
  ["3", 3000],
])("%j is %d ms", (duration, ms) => {
  expect(parseDurationMs(duration)).toBe(ms);
});

test.each([-1, Number.NaN, Infinity, "", "ms", "-2s", "2 weeks", "1e3", null, true])(
  "%j is not a duration",
  (value) => expect(parseDurationMs(value)).toBeUndefined(),
);

test("any value gives a finite time that is not negative, or none", () => {
  const nearlyValid = fc.stringMatching(/^[\d. -]{0,400}(ms|s|m|h|d|x)?$/);
  fc.assert(
    fc.property(fc.oneof(fc.anything(), nearlyValid), (value) => {
      const ms = parseDurationMs(value);
      return ms === undefined || (Number.isFinite(ms) && ms >= 0);
    }),
    { seed: 1, numRuns: 1000 },
  );
});
