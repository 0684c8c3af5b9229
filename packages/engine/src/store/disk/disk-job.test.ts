import fs from "node:fs";
import { join } from "node:path";
import { SetupError } from "@crawl/core";
import { tempFolder } from "crawl-testkit";
import { describe, expect, onTestFinished, test } from "vitest";
import { drain, entry, pathOf, watched } from "../job.helper.js";
import { openDiskJob } from "./disk-job.js";

const A = "https://a.test";
const folders = new WeakMap();

async function open(folder = tempFolder(onTestFinished)) {
  const job = await openDiskJob(folder);
  onTestFinished(() => job.close());
  folders.set(job, folder);
  return job;
}

async function reopen(job) {
  await job.close();
  return open(folders.get(job));
}

test("leases come back as last updated, and the handlers in use are known", async () => {
  let job = await open();
  const added = [entry("a", { callback: "one" }), entry("b", { callback: "two", errback: "oops" })];
  await job.commit({ added: [...added, entry("c"), entry("a", { callback: "duplicate" })] });
  const [a, b] = [await job.lease(A), await job.lease(A)];
  b.request = { ...b.request, callback: "three" };
  void job.commit({ finished: [a], updated: [b] });

  job = await reopen(job);
  expect((await job.handlersInUse()).sort()).toEqual(["oops", "parse", "three"]);
  expect(watched(job).get(A).size).toBe(2);
  expect(await job.commit({ added })).toEqual([false, false]);
  expect((await drain(job)).map(({ request }) => request.callback)).toEqual(["three", undefined]);
  expect(await job.handlersInUse()).toEqual([]);
});

test("a new pass forgets the keys, and keeps the notes", async () => {
  let job = await open();
  await job.commit({ added: [entry("c")], notes: new Map([["a", "one"]]) });
  await drain(job);
  await job.forgetSeen();
  job = await reopen(job);
  expect(await job.commit({ added: [entry("c"), entry("c")] })).toEqual([true, false]);
  expect(await job.readNote("a")).toBe("one");
});

test("priorities of any size keep their order", async () => {
  let job = await open();
  const priorities = [Number.MAX_VALUE, 2 ** 53, 1, 1e-300, -0, 0, -1e-300, -1, -1e300];
  const added = priorities.map((priority, n) => entry(n, { priority }));
  await job.commit({ added: [...added.slice(4), ...added.slice(0, 4)] });
  job = await reopen(job);
  expect((await drain(job)).map(pathOf).join("")).toBe("012345678");
});

test("so many queues that each lease needs a read still drain in order", async () => {
  let job = await open();
  const queues = Array.from({ length: 17_000 }, (_, n) => `https://${n}.test`);
  for (const path of ["a", "b"])
    await job.commit({ added: queues.map((queue) => entry(path, { queue })) });
  job = await reopen(job);
  await job.commit({ added: queues.map((queue) => entry("first", { queue, priority: 1 })) });
  expect((await drain(job)).map(pathOf)).toEqual(queues.flatMap(() => ["first", "a", "b"]));
});

test("a request that is released during a read goes first, as it now is", async () => {
  let job = await open();
  await job.commit({ added: Array.from({ length: 200 }, (_, n) => entry(n)) });
  job = await reopen(job);
  const leases = await Promise.all(Array.from({ length: 64 }, () => job.lease(A)));
  const waiting = job.lease(A);
  leases[3].request = { ...leases[3].request, failedAttempts: 1 };
  job.release(leases[3]);
  expect((await waiting).request).toEqual({ url: `${A}/3`, failedAttempts: 1 });
  const rest = Array.from({ length: 136 }, (_, n) => String(64 + n));
  expect((await drain(job)).map(pathOf)).toEqual(rest);
});

test("a commit with a request that cannot be saved is refused whole, and the job goes on", async () => {
  const job = await open();
  await job.commit({ added: [entry("a")] });
  const finished = [await job.lease(A)];
  const added = [entry("b"), entry("c", { callback: () => {} })];
  await expect(job.commit({ added, finished })).rejects.toThrow("cannot be saved");
  expect(await job.commit({ added: [entry("b")], finished })).toEqual([true]);
  expect(job.pending).toBe(1);
});

describe("the folder", () => {
  async function expectRefusal(folder, message, options) {
    const look = () => [fs.readdirSync(folder, { recursive: true }), fs.statSync(folder).mode];
    const before = look();
    const error = await openDiskJob(folder, options).catch((thrown) => thrown);
    expect(error).toBeInstanceOf(SetupError);
    expect(error.message).toContain(message);
    expect(look()).toEqual(before);
  }

  test("is private, and has one user at a time", async () => {
    const folder = join(tempFolder(onTestFinished), "new/state");
    await open(folder);
    expect(fs.statSync(folder).mode & 0o777).toBe(0o700);
    await expectRefusal(`${folder}/../state`, "in use by another crawl");
  });

  test("is refused if it is somebody else's, or has no job to look at", async () => {
    const folder = tempFolder(onTestFinished);
    fs.chmodSync(folder, 0o755);
    await expectRefusal(folder, "no saved job", { create: false });
    fs.writeFileSync(join(folder, "thesis.txt"), "");
    await expectRefusal(folder, "it holds thesis.txt");
    await expect(openDiskJob(join(folder, "thesis.txt"))).rejects.toThrow(SetupError);
  });

  test("is refused if it is newer, or has lost its store", async () => {
    const folder = tempFolder(onTestFinished);
    await (await open(folder)).close();
    fs.rmSync(join(folder, "crawl-store"), { recursive: true });
    await expectRefusal(folder, "crawl-store is missing");
    fs.writeFileSync(join(folder, "crawl-job.json"), '{"format":99}');
    await expectRefusal(folder, "newer version");
  });
});
