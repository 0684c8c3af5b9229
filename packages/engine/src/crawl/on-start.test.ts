import { expect, test } from "vitest";
import { simulate } from "./simulate.helper.js";

test("a pipeline that onStart adds is opened and used, and a middleware is warned of", async () => {
  const calls = [];
  const step = (name) => ({
    open: () => calls.push(`open ${name}`),
    process: () => void calls.push(name),
    close: () => calls.push(`close ${name}`),
  });
  const { logs } = await simulate({
    startUrls: ["http://a.test/"],
    pipelines: [step("first")],
    onStart() {
      this.pipelines.push(step("late"));
      this.middleware = [(request, next) => next(request)];
    },
  });
  expect(calls).toEqual(["open first", "open late", "first", "late", "close first", "close late"]);
  expect(logs.filter(({ level }) => level >= 40)).toMatchObject([
    { msg: expect.stringContaining("added to middleware is not used") },
  ]);
});
