import { Request } from "@crawl/core";
import { expect, test } from "vitest";
import { brokenConnection, simulate } from "../crawl/simulate.helper.js";

test.each([
  [{ status: 502 }, undefined, true],
  [{ error: brokenConnection() }, undefined, true],
  [{ status: 502 }, false, false],
  [{ status: 502 }, true, false],
  [{ status: 404 }, undefined, false],
])("after %o, a POST with retry: %s is told of that option: %s", async (reply, retry, isTold) => {
  const messages = [];
  const errback = ({ message }) => void messages.push(message);
  const startRequests = () => [new Request("http://a.com/", { json: {}, retry, errback })];
  await simulate({ startRequests }, { reply: () => reply });
  expect(messages.map((message) => message.includes("retry: true"))).toEqual([isTold]);
});
