import { describe, expect, test } from "vitest";
import { start } from "./library.js";
import { simulation, spiderWith } from "./simulate.helper.js";

/** Runs a spider whose closing step takes this long, and is told 5 s into it that time is up. */
async function run(name: string, durationMs: number) {
  const { clock, logs, extras } = simulation();
  const timeUp = new AbortController();
  const close = () => {
    clock.setTimer(() => timeUp.abort(), 5000);
    return new Promise((resolve) => clock.setTimer(resolve, durationMs));
  };
  const hooks =
    name === "onClose()" ? { onClose: close } : { pipelines: [{ process: (item) => item, close }] };
  const spider = spiderWith({ startUrls: ["http://a.com/"], ...hooks });
  const result = await clock.run(start(spider, {}, { ...extras, timeUp: timeUp.signal }));
  return { ...result, messages: logs.map(({ msg }) => msg) };
}

describe.for(["onClose()", "A pipeline's close()"])("once the process must end, %s", (name) => {
  test("is named, and gets 30 s", async () => {
    const { reason, messages } = await run(name, 34_000);
    expect(reason).toBe("finished");
    expect(messages).toContainEqual(expect.stringContaining(name));
  });

  test("is then abandoned", async () => {
    const { reason, error, items } = await run(name, 36_000);
    expect([reason, items.length]).toEqual(["failed", 1]);
    expect(error.message).toContain(name);
  });
});
