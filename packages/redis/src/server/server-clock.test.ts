import { expect, test } from "vitest";
import { ServerClock } from "./server-clock.js";

const HOUR_MS = 3_600_000;

test.each([
  ["catches up at once after the machine has slept", HOUR_MS, HOUR_MS],
  ["does not jump for a small difference", 900, 0],
  ["never goes back", -HOUR_MS, 0],
])("the clock %s", (_, serverAheadMs, jumpMs) => {
  const clock = new ServerClock();
  const leadMs = () => clock.now() - performance.now();
  clock.compare(performance.now() + serverAheadMs, performance.now());
  expect(Math.abs(leadMs() - jumpMs)).toBeLessThan(800);
});
