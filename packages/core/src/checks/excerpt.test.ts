import { expect, test } from "vitest";
import { shownUrl } from "./excerpt.js";
import { redactUrl } from "./redact.js";
import { Response } from "../response/response.js";

const KEY = "ak_live_9f8e7d6c5b4a3210";
const PIECES = Array.from({ length: KEY.length - 5 }, (_, at) => KEY.slice(at, at + 6));

function errorOf(read) {
  try {
    read();
  } catch (error: any) {
    return `${error.message} ${error.cause?.message}`;
  }
  throw new Error("It was read.");
}

test.each([
  ["json()", (pad) => `${pad} ${KEY} ${pad}`, (page) => page.json()],
  ["json() of a broken object", (pad) => `{"a${pad}": ${KEY} ${pad}`, (page) => page.json()],
  [
    "scriptData()",
    (pad) => `<script>DATA = ["${KEY}", "${pad}", go("${pad}", "${KEY}")]</script>`,
    (page) => page.scriptData("DATA"),
  ],
])("the error of %s quotes a key whole, for masking, or not at all", (_, bodyOf, read) => {
  for (let length = 0; length < 100; length++) {
    const body = bodyOf("x".repeat(length));
    const rest = errorOf(() => read(new Response("http://a.test/", { body }))).replaceAll(KEY, "");
    expect(PIECES.filter((piece) => rest.includes(piece))).toEqual([]);
  }
});

test("a long URL is masked, and cut between its parts", () => {
  const start = `https://a.test/${"x".repeat(160)}`;
  expect(shownUrl(`${start}?token=abc&odd=${"k".repeat(40)}`)).toBe(
    `${redactUrl(`${start}?token=abc`)}…`,
  );
});
