import { expect, test } from "vitest";
import { explainFailure } from "./store-errors.js";

test.each([
  ["IO error: job/000003.log: No space left on device", "The disk is full"],
  ["ENOSPC: no space left on device, write", "The disk is full"],
  ["IO error: job/000003.log: Permission denied", "Put that right"],
  ["IO error: job/000005.ldb: Too many open files", "Put that right"],
  ["IO error: job/000005.ldb: Invalid argument", "is damaged"],
  ["Corruption: corrupted compressed block contents", "is damaged"],
  ["requests for http://a.test are missing from it", "is damaged"],
])("%s: %s", (message, verdict) => {
  const text = explainFailure("job", "save", new Error(message));
  expect(text.match(/The disk is full|Put that right|is damaged/g)).toEqual([verdict]);
  expect(text).toContain(message);
});
