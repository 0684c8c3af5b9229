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

test.each([
  ["some text", "some text"],
  [{ message: "No access", password: "hunter2" }, "No access"],
  [{ status: 403, password: "hunter2" }, "An object { status, password } was thrown"],
  [Object.assign(Object.create(null), { status: 403 }), "An object { status } was thrown"],
])("what is thrown is shown though it is no Error: %j", async (thrown, shown) => {
  const fail = () => Promise.reject(thrown);
  const startUrls = ["http://a.test/"];
  const { reason, error } = await simulate({ startUrls, onStart: fail });
  expect([reason, error.message]).toEqual(["failed", expect.stringContaining(shown)]);
  const { logs } = await simulate({ startUrls, parse: fail });
  expect(logs.find(({ err }) => err)).toMatchObject({
    msg: expect.stringContaining(shown),
    err: { message: expect.stringContaining(shown) },
  });
  expect(error.message + JSON.stringify(logs)).not.toContain("hunter2");
});
