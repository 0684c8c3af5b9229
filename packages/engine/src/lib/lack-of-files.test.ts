import { expect, onTestFinished, test } from "vitest";
import { sparers, withDescriptor } from "./lack-of-files.js";

const failWith = (code: string) => Promise.reject(Object.assign(new Error(code), { code }));

test("work that lacks a descriptor has others give theirs up, and goes again", async () => {
  let isFree = false;
  const spare = () => void (isFree = true);
  sparers.add(spare);
  onTestFinished(() => void sparers.delete(spare));
  expect(await withDescriptor(async () => (isFree ? "done" : failWith("EMFILE")))).toBe("done");
});

test("any other error is passed on, and frees its place", async () => {
  const all = Array.from({ length: 30 }, () => withDescriptor(() => failWith("ENOSPC")));
  await Promise.all(all.map((each) => expect(each).rejects.toThrow("ENOSPC")));
});
