import { expect, onTestFinished, test, vi } from "vitest";
import { Traffic } from "./traffic.js";

const ask = async (traffic: Traffic, id: string) =>
  traffic.end(await traffic.begin("http://a.test/api", "GET /api", id), undefined);
const ids = ["1", "2", "3", "4", "5", "6", "7", "8"];

test("requests made together are no poll, though they are answered before they are announced", async () => {
  const traffic = new Traffic(10_000);
  for (const id of ids) await ask(traffic, id);
  const announcing = async () => {
    await Promise.resolve();
    for (const id of ids) traffic.announced(id);
    for (const id of ids) traffic.ended(id);
  };
  await traffic.catchUp(announcing());
  expect(traffic.isPolling).toBe(false);
});

test("a worker's requests, which are never announced, can be a poll", async () => {
  const traffic = new Traffic(10_000);
  for (const id of ids.slice(0, 3)) await ask(traffic, id);
  await traffic.catchUp(Promise.resolve());
  expect(traffic.isPolling).toBe(true);
});

test("an answer that is slow to reach the page is waited for, though its body is never read", async () => {
  vi.useFakeTimers({ toFake: ["performance"] });
  onTestFinished(() => void vi.useRealTimers());
  const traffic = new Traffic(10_000);
  traffic.announced("1");
  await ask(traffic, "1");
  vi.advanceTimersByTime(1000);
  expect(traffic.isIdle).toBe(false);
  traffic.heard("1");
  vi.advanceTimersByTime(300);
  expect(traffic.isIdle).toBe(true);
});
