import { expect, onTestFinished, test, vi } from "vitest";
import { Traffic } from "./traffic.js";

test("an answer that is slow to reach the page is waited for, though its body is never read", async () => {
  vi.useFakeTimers({ toFake: ["performance"] });
  onTestFinished(() => void vi.useRealTimers());
  const traffic = new Traffic(10_000);
  traffic.announced("1");
  traffic.end(await traffic.begin("http://a.test/api", "GET /api", "1"), undefined);
  vi.advanceTimersByTime(1000);
  expect(traffic.isIdle).toBe(false);
  traffic.heard("1");
  vi.advanceTimersByTime(300);
  expect(traffic.isIdle).toBe(true);
});
