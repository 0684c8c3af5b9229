import fc from "fast-check";
import { expect, test } from "vitest";
import { limitOf, rateOf } from "./plot.js";
import { joinSlices, MOST_SLICES, Timeline } from "./timeline.js";

const step = fc.record({
  sends: fc.integer({ min: 1, max: 300 }),
  delayMs: fc.constantFrom(1, 300, 7000, 3_600_000),
  lateMs: fc.constantFrom(0, 3, 500),
  pauseMs: fc.constantFrom(0, 0, 1000, 86_400_000),
});

test("a timeline stays small, loses nothing, and never shows a kept limit as broken", () => {
  const property = fc.property(
    fc.array(step, { minLength: 1, maxLength: 200, size: "max" }),
    (steps) => {
      let nowMs = 0;
      const timeline = new Timeline(nowMs);
      timeline.send(nowMs, 0, 0);
      for (const { sends, delayMs, lateMs, pauseMs } of steps) {
        timeline.mark(nowMs, "refusals");
        if (pauseMs) timeline.pause((nowMs += pauseMs), "Retry-After");
        for (let sent = 0; sent < sends; sent++)
          timeline.send((nowMs += delayMs + lateMs), delayMs, delayMs);
      }
      const slices = timeline.slices(nowMs);
      const all = slices.reduce(joinSlices);
      const sum = (name) => steps.reduce((total, each) => total + each[name], 0);
      expect(slices.length).toBeLessThanOrEqual(MOST_SLICES);
      expect([all.sends, all.refusals.count, all.pause?.totalMs ?? 0]).toEqual([
        sum("sends"),
        steps.length,
        sum("pauseMs"),
      ]);
      expect(slices.filter((slice) => rateOf(slice) > limitOf(slice))).toEqual([]);
    },
  );
  fc.assert(property, { seed: 9, numRuns: 60 });
});

test("a limit that was broken shows as broken", () => {
  const timeline = new Timeline(0);
  for (let nowMs = 0; nowMs <= 1000; nowMs += 100) timeline.send(nowMs, 200, 200);
  const [slice] = timeline.slices(1000);
  expect([rateOf(slice), limitOf(slice)]).toEqual([10, 5]);
});

test("nothing is shown as sent during a pause", () => {
  const timeline = new Timeline(0);
  for (const nowMs of [0, 100, 200]) timeline.send(nowMs, 100, 100);
  timeline.pause(5200, "Retry-After");
  timeline.send(5200, 100, 100);
  const paused = timeline.slices(5200).find(({ pause }) => pause);
  expect([paused.fromMs, paused.toMs, rateOf(paused)]).toEqual([200, 5200, 0]);
});

test("the bursts of a kept quota stay under its limit, however the slices are merged", () => {
  const timeline = new Timeline(0);
  let nowMs = 0;
  for (let hour = 0; hour < 20; hour++) {
    for (let sent = 0; sent < 500; sent++) {
      nowMs = 3_600_000 * hour + 1000 * Math.floor(sent / 10) + (sent % 10);
      timeline.send(nowMs, 100, 7200);
    }
    timeline.pause(3_600_000 * (hour + 1), "rateLimitPerDomain");
  }
  expect(Math.max(...timeline.slices(nowMs).map(rateOf))).toBeCloseTo(10, 1);
});
