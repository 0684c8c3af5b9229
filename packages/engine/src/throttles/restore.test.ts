import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { answerOf, IDLE, START_MS, throttlesOf } from "./simulation.helper.js";

const YEAR_MS = 365 * 86_400_000;
const own = {
  name: "own",
  initialState: () => ({ last: 0, gaps: { short: 7000 } }),
  nextSendAt: ({ last, gaps }) => last + gaps.short,
  onSend: (state, nowMs) => void (state.last = nowMs),
};
const CASES = Object.entries<[settings: object, answer?: object]>({
  downloadDelay: [{ downloadDelay: 5, delayJitter: 0.5 }],
  "a window": [{ rateLimitPerDomain: { requests: 1, per: "1h" } }],
  "a bucket": [{ rateLimitPerDomain: { requests: 1, per: "1m", burst: 1 } }],
  "the crawl's window": [{ rateLimit: { requests: 1, per: "1h" } }],
  "a user's throttle": [{ throttles: [own] }],
  "a user's throttle for the crawl": [{ throttles: [{ ...own, scope: "crawl" }] }],
  autoThrottle: [{ autoThrottle: { startDelay: 8 } }],
  targetConcurrency: [{ autoThrottle: { startDelay: 8, targetConcurrency: 1 } }],
  "Retry-After": [{}, { status: 429, headers: { "retry-after": "600" } }],
  "a bare 429": [{}, { status: 429 }],
  "a budget": [{}, { headers: { "ratelimit-remaining": "0", "ratelimit-reset": "90" } }],
  "a policy": [{}, { headers: { "ratelimit-policy": "1;w=60" } }],
});
/** For each case, what a job of format 2 stores, and the wait that it stood for. Never rewrite it. */
const STORED = JSON.parse(readFileSync(new URL("format-2.json", import.meta.url), "utf8"));

/** Both stacks of a domain, driven together. */
function stacksOf(settings: object, saved?: unknown[], nowMs?: number) {
  const { stack, throttles } = throttlesOf(settings);
  const stacks = [stack, throttles.crawl];
  if (saved) stacks.forEach((each, index) => each.restore(saved[index], nowMs));
  return {
    stacks,
    save: (): any[] => stacks.map((each) => each.save()),
    waitAt: (atMs: number) =>
      Math.max(...stacks.map((each) => (each.hold(atMs, IDLE)?.untilMs ?? atMs) - atMs)),
    exchange(atMs: number, answer?: object) {
      for (const each of stacks) {
        each.onSend(atMs - 10);
        each.onAnswer(answerOf({ status: 200, nowMs: atMs, ...answer }));
      }
    },
  };
}

function pathsIn(value: unknown): string[][] {
  if (typeof value !== "object" || value === null) return [];
  return Object.entries(value).flatMap(([key, field]) => [
    [key],
    ...pathsIn(field).map((path) => [key, ...path]),
  ]);
}

describe.each(CASES)("%s", (name, [settings, answer]) => {
  const ranAt = (atMs: number) => {
    const run = stacksOf(settings);
    run.exchange(atMs, answer);
    return { saved: run.save(), waitMs: run.waitAt(atMs) };
  };

  test.each([1000, YEAR_MS])("keeps its wait after a clock that was %i ms ahead", (aheadMs) => {
    const { saved, waitMs } = ranAt(START_MS + aheadMs);
    expect(waitMs).toBeGreaterThan(100);
    expect(stacksOf(settings, saved, START_MS).waitAt(START_MS)).toBeCloseTo(waitMs, 1);
  });

  test("counts the time between runs under a true clock", () => {
    const { saved, waitMs } = ranAt(START_MS);
    const nowMs = START_MS + 100;
    expect(stacksOf(settings, saved, nowMs).waitAt(nowMs)).toBeCloseTo(waitMs - 100, 1);
  });

  test("still has each field that format 2 stores, and keeps its wait", () => {
    const { saved, waitMs } = STORED[name];
    // One limit can cover for another, so the wait alone would not show a rename.
    expect(pathsIn(ranAt(START_MS).saved)).toEqual(expect.arrayContaining(pathsIn(saved)));
    expect(stacksOf(settings, saved, START_MS).waitAt(START_MS)).toBeCloseTo(waitMs, 1);
  });

  test.each([undefined, null])("goes on if any one saved field is %s", (gap) => {
    const { saved } = ranAt(START_MS);
    for (const path of pathsIn(saved)) {
      const damaged = structuredClone(saved);
      path.slice(0, -1).reduce((value, key) => value[key], damaged)[path.at(-1)!] = gap;
      // A user's throttle may itself have put null in place of an object.
      if (gap === null && path.at(-1) === "gaps") continue;
      const run = stacksOf(settings, JSON.parse(JSON.stringify(damaged)), START_MS);
      let nowMs = START_MS;
      for (const next of [answer, { status: 429 }, { status: 503 }, {}]) {
        const figures = run.stacks.map((each) => each.pace(nowMs).delayMs + each.forgettableAt(0));
        expect(figures, path.join(".")).not.toContain(NaN);
        expect(run.waitAt(nowMs), path.join(".")).toBeLessThan(3_700_000);
        run.exchange((nowMs += run.waitAt(nowMs) + 10), next);
      }
      expect(JSON.stringify(run.save()), path.join(".")).not.toMatch(
        /(?<!"(dip|concurrentRequests\w*)":)null/,
      );
    }
  });
});

test("states that do not say when they were saved are dated by their last send", () => {
  const saved = [{ downloadDelay: { sentAtMs: START_MS + YEAR_MS, draw: 0 } }];
  expect(stacksOf({ downloadDelay: 2 }, saved, START_MS).waitAt(START_MS)).toBe(2010);
});
