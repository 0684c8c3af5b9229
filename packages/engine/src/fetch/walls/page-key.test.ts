import { expect, test } from "vitest";
import { NOTICE, pageKeyOf } from "./page-key.js";

const keyOf = (text) => pageKeyOf(Buffer.from(text), () => true);

test.each([
  ["a time", "at 12:30:45.123", "at 09:01:02.7"],
  ["an id", "ray 8f3a9c0d1e2b4a57", "ray 00ff00ff0"],
  ["a UUID", "123e4567-e89b-12d3-a456-426614174000", "9f8e7d6c-0000-4abc-8def-0123456789ab"],
  ["a nonce", "QzX9_wkP+mN3vLr7TyUoZs", "ZZtop_Q+xN3vLr7TyUoZsHijklmnop"],
])("copies of a page that differ by %s have one key, wherever it stands", (_, one, other) => {
  for (const page of ["$", "$<p>Hi</p>", "<p>Hi</p>$", "<p>$ and $</p><p>Hi $.</p>"])
    expect(keyOf(page.replaceAll("$", one))).toEqual(keyOf(page.replaceAll("$", other)));
});

test.each([
  ["12345678", "12345679"],
  ["19.99", "19.98"],
  ["twenty-one_letters_xy", "twenty-one_letters_xz"],
  ["8f3a9c0d1e2b4a57 x 8f3a9c0d1e2b4a57", "8f3a9c0d1e2b4a57 y 8f3a9c0d1e2b4a57"],
])("pages with %s and with %s differ", (one, other) => {
  expect(keyOf(`<p>${one}</p>`)).not.toEqual(keyOf(`<p>${other}</p>`));
});

test("reading a page leaves its body as it was", () => {
  const body = Buffer.from("<p>8f3a9c0d1e2b4a57</p>");
  pageKeyOf(body, () => true);
  expect(body.toString()).toBe("<p>8f3a9c0d1e2b4a57</p>");
});

test("only a small page is a notice", () => {
  const notice = "<title>Back soon</title>";
  expect(keyOf(notice).key).toBe(NOTICE);
  expect(keyOf(notice.padEnd(20_000)).key).toBe(20_000);
});
