import { HEADER_VALUE } from "@crawl/core/internal";
import fc from "fast-check";
import { expect, onTestFinished, test, vi } from "vitest";
import { CookieJars } from "./cookie-jars.js";

const A = "https://www.a.test/";

function jarsWith(lines: string | string[], url = A) {
  const jars = new CookieJars();
  jars.store("main", url, lines);
  return jars;
}

test.each([
  ["a=1", A, A, true],
  ["a=1", A, "https://sub.www.a.test/", false],
  ["a=1", "http://a.test:81/", "http://a.test:82/", true],
  ["a=1; Domain=.A.test", A, "https://shop.a.test/", true],
  ["a=1; Domain=a.test", A, "https://nota.test/", false],
  ["a=1; Domain=b.test", A, "https://b.test/", false],
  ["a=1; Domain=shop.a.test", A, "https://shop.a.test/", false],
  ["a=1; Domain=localhost", "http://localhost:81/", "http://localhost:81/", true],
  ["a=1; Domain=127.0.0.1", "http://127.0.0.1/", "http://127.0.0.1/", true],
  ["a=1; Domain=0.0.1", "http://127.0.0.1/", "http://127.0.0.1/", false],
  ["a=1", "http://[::1]/", "http://[::1]/", true],
  ["a=1; Domain=co.uk", "https://a.co.uk/", "https://a.co.uk/", false],
  ["a=1; Domain=github.io", "https://x.github.io/", "https://y.github.io/", false],
  ["a=1", `${A}d/page`, `${A}d/other`, true],
  ["a=1", `${A}d/page`, A, false],
  ["a=1; Path=/d", A, `${A}door`, false],
  ["a=1; Secure", A, "http://www.a.test/", false],
  ["a=1; Secure", "http://localhost/", "http://localhost/", true],
  ["a=1; Expires=soon; Max-Age=x; SameSite=odd; Partitioned", A, A, true],
  ["a=1; Max-Age=99999999999999999999999", A, A, true],
  ["a=1; Max-Age=60; Expires=Thu, 01 Jan 1970 00:00:00 GMT", A, A, true],
  ["a=1; Expires=Thu, 01-Jan-70 00:00:01 GMT", A, A, false],
  ["__Host-a=1; Secure; Path=/", A, A, true],
  ["__Host-a=1; Secure; Path=/; Domain=a.test", A, A, false],
  ["__Secure-a=1", A, A, false],
  ["lone", A, A, true],
  ['a={"b": "c d", "e": "\xc3\xa0"}', A, A, true],
  ["a=\xc3\xa0", A, A, true],
  ["a=b\tc", A, A, true],
])("%j from %s is sent to %s: %s", (line, from, to, isSent) => {
  expect(jarsWith(line, from).header("main", to)).toBe(isSent ? line.split(";")[0] : undefined);
});

test("the longest path goes first, then the oldest, and a new value keeps its place", () => {
  const jars = jarsWith(["a=1", "b=2", "c=3; Path=/d", "a=4"]);
  expect(jars.header("main", `${A}d`)).toBe("c=3; a=4; b=2");
});

test("a cookie ends when it expires or is deleted", () => {
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  const jars = jarsWith(["a=1; Max-Age=10", "b=2", "c=3", "b=; Max-Age=0"]);
  expect(jars.header("main", A)).toBe("a=1; c=3");
  vi.advanceTimersByTime(10_001);
  expect(jars.header("main", A)).toBe("c=3");
});

test("jars share nothing, and can be read, set and cleared", () => {
  const jars = jarsWith("a=1");
  const other = jars.open("x/main");
  other.set("b=é", A);
  expect([jars.open("main").get(A), other.get(A)]).toEqual([{ a: "1" }, { b: "é" }]);
  jars.open("main").clear();
  expect([jars.open("main").get(A), other.get(A)]).toEqual([{}, { b: "é" }]);
});

test("changes are given once, and restore the jar", () => {
  const jars = jarsWith(["a=1", "b=2; Max-Age=60"]);
  const restored = new CookieJars();
  for (const [key, text] of jars.takeChanges()) restored.restore(key, text!);
  expect(restored.header("main", A)).toBe("a=1; b=2");
  jars.store("main", A, "a=1");
  expect(jars.takeChanges().size).toBe(0);
});

test("a site cannot fill the jar, nor push out the login that it keeps renewing", () => {
  const jars = jarsWith(`big=${"x".repeat(5000)}`);
  expect(jars.header("main", A)).toBeUndefined();
  for (let n = 0; n < 400; n++) jars.store("main", A, [`login=${n}`, `seen${n}=1`]);
  const cookies = jars.open("main").get(A);
  expect(Object.keys(cookies)).toHaveLength(180);
  expect(cookies).toMatchObject({ login: "399", seen399: "1" });
});

test("no line is fatal, or gives a header that cannot be sent", () => {
  const piece = fc.oneof(
    fc.constantFrom("a", "=", ";", "Domain=", "Path=", "Max-Age=", "Expires=", "."),
    fc.string({ unit: "binary", maxLength: 3 }),
  );
  const property = fc.property(fc.array(piece), (pieces) => {
    expect(jarsWith(pieces.join("")).header("main", A) ?? "").toMatch(HEADER_VALUE);
  });
  fc.assert(property, { seed: 1, numRuns: 1000 });
});

test("throw-away cookies push out no session, be it the first cookie or a late one", () => {
  const jars = jarsWith("first=1");
  for (let n = 0; n < 600; n++)
    jars.store("main", A, n === 300 ? "late=1; HttpOnly" : `t${n}=1; Secure`);
  expect(jars.open("main").get(A)).toMatchObject({ first: "1", late: "1", t599: "1" });
});

test("a pasted cookie wins until the site answers it, and a fresh paste wins again", () => {
  const [jars, pasted] = [jarsWith(["sid=guest", "b=2"]), "sid=old; a=1"];
  expect(jars.header("main", A, pasted)).toBe("sid=old; a=1; b=2");
  jars.store("main", A, "sid=new", { pasted });
  jars.store("main", A, "sid=newer");

  const resumed = new CookieJars();
  for (const [key, text] of jars.takeChanges()) resumed.restore(key, text!);
  expect(resumed.header("main", A, pasted)).toBe("a=1; sid=newer; b=2");
  expect(resumed.header("main", A, "sid=fresh")).toBe("sid=fresh; b=2");
  expect(resumed.header("other", A, pasted)).toBe(pasted);
  resumed.store("main", A, ["sid=; Max-Age=0", "a=; Max-Age=0", "b=; Max-Age=0"], { pasted });
  expect([resumed.header("main", A, pasted), resumed.open("main").get(A)]).toEqual([undefined, {}]);
});
