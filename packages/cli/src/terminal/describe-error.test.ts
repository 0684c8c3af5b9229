import { Request, RequestError } from "@crawl/core";
import { expect, test } from "vitest";
import { describeError } from "./describe-error.js";

test("a request's error names its URL, without the secrets in it", () => {
  const request = new Request("http://a.test/tea?token=sesame");
  const error = new RequestError("status", "The server answered 500.", { request });
  expect(describeError(error).split("\n").slice(0, 2)).toEqual([
    "RequestError: The server answered 500.",
    "  for http://a.test/tea?token=***",
  ]);
});
