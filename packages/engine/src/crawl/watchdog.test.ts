import { describe, expect, test } from "vitest";
import { start } from "./library.js";
import { simulation, spiderWith } from "./simulate.helper.js";

const HOUR_MS = 3_600_000;

/** Runs a spider, one of whose own steps takes this long. */
function run(step: string, durationMs: number, isInProject: boolean) {
  const { clock, extras } = simulation();
  const wait = () => new Promise((resolve) => clock.setTimer(resolve, durationMs));
  async function* startRequests() {
    yield "http://a.com/";
    if (step === "startRequests") await wait();
  }
  const spider = spiderWith({
    startRequests,
    onClose: () => step === "onClose" && wait(),
    pipelines: [{ process: (item) => item, close: () => step === "close" && wait() }],
  });
  return clock.run(start(spider, {}, { ...extras, isInProject }));
}

describe.for([
  ["startRequests", "stalled"],
  ["onClose", "failed"],
  ["close", "failed"],
])("a slow %s()", ([step, reason]) => {
  test("ends a project's spider after maxWait, and no sooner", async () => {
    const late = await run(step, 2 * HOUR_MS, true);
    expect([late.reason, late.items.length]).toEqual([reason, 1]);
    expect(late.error.message).toContain("longer than maxWait");
    expect((await run(step, 0.99 * HOUR_MS, true)).reason).toBe("finished");
  });

  test("is waited for in a spider that runs alone", async () => {
    expect((await run(step, 2 * HOUR_MS, false)).reason).toBe("finished");
  });
});
