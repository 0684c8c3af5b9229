import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { parseRobots } from "./parse.js";

const parse = (text: string | Buffer, agent = "mybot/1.0") => parseRobots(Buffer.from(text), agent);
const allows = (text: string | Buffer, path: string, agent?: string) =>
  parse(text, agent).allows(`http://a.test${path}`);
const forAll = (lines: string) => `User-agent: *\n${lines}`;

describe("rules", () => {
  test.each([
    ["/p?sort=1", false],
    ["/a.pdf", false],
    ["/a.pdf#page=2", false],
    ["/a.pdf?x", true],
    ["/en/x", false],
    ["/en/geo/1", true],
    ["/EN/x", true],
    ["/tie", true],
  ])("the longest match decides %s", (path, allowed) => {
    const text = forAll(
      "Disallow: /*?sort=\nDisallow: /*.pdf$\nDisallow: /en/\nAllow: /en/geo/\nDisallow: /tie\nAllow: /tie",
    );
    expect(allows(text, path)).toBe(allowed);
  });

  test.each([
    ["/baz", "/%62az", false],
    ["/%62az", "/baz", false],
    ["/voilà", "/voil%c3%a0", false],
    ["/voilà", "/voilé", true],
    ["/a\u00A0b", "/a%C2%A0b", false],
    ["/a b", "/a%20b", false],
    ["/a/b", "/a%2Fb", true],
    ["/a%2Ab", "/a*b", false],
    ["/a%2Ab", "/axb", true],
    ["/a$b", "/a$b", false],
    ["/*?", "/page?", false],
    ["/go?to=https://b", "/go?to=https%3A%2F%2Fb", false],
    ["/", "/robots.txt", true],
    ["", "/", true],
  ])("Disallow: %s against %s", (pattern, path, allowed) => {
    expect(allows(forAll(`Disallow: ${pattern}`), path)).toBe(allowed);
  });

  test.each([
    "\uFEFFUser-agent: *\nDisallow: /",
    "User-agent: *\rDisallow: /\r",
    "  USER AGENT : * # all\r\n\r\nSitemap: /s.xml\r\nDissallow:/ # all",
    "user-agent *\ndisallow /",
    "User-agent: *\nDisallow:\u00A0/page",
    "\u00A0User-agent\u00A0:\u3000*\u00A0\nDisallow:\u200B /page\u00A0\u2009 # no",
    Buffer.from("User-agent: *\nDisallow:\xA0/page", "latin1"),
    Buffer.from("# caf\xE9\nUser-agent: *\nDisallow: /", "latin1"),
  ])("an untidy file still forbids: %j", (text) => {
    expect(allows(text, "/page")).toBe(false);
  });

  test("a rule after 500 KiB counts, and one that the limit cuts does not", () => {
    expect(allows(forAll(`#${"x".repeat(600_000)}\nDisallow: /`), "/a")).toBe(false);
    const upToSlash = forAll("#").padEnd(1024 * 1024 - 12, "x") + "\nDisallow: /";
    expect(allows(`${upToSlash}private`, "/a")).toBe(true);
  });

  test("wildcards do not backtrack", () => {
    const text = forAll(`Disallow: /${"*a".repeat(5000)}*b$`);
    expect(allows(text, `/${"a".repeat(50_000)}`)).toBe(true);
    expect(allows(text, `/${"a".repeat(50_000)}b`)).toBe(false);
  });
});

describe("groups", () => {
  const text =
    "Disallow: /0\nUser-agent: *\nDisallow: /1\nUser-agent: x\nUser-agent: MYBOT/2\nDisallow: /2\n" +
    "User-agent: my\nDisallow: /3\nUser-agent: mybot\nDisallow: /4";
  const forbidden = (agent: string) => [0, 1, 2, 3, 4].filter((n) => !allows(text, `/${n}`, agent));

  test.each([
    "MyBot",
    "MyBot/1.0 (+https://a.test/bot)",
    "Mozilla/5.0 (compatible; MyBot/1.0; +https://a.test/bot)",
    "Mozilla/5.0 (X11; Linux) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/120 Safari/537 MyBot/1",
  ])("those that name %s merge, and replace *", (agent) => {
    expect(forbidden(agent)).toEqual([2, 4]);
  });

  test.each(["mybot-images", "Mozilla/5.0 (X11) Firefox/130", ""])("%j gets *", (agent) => {
    expect(forbidden(agent)).toEqual([1]);
  });
});

test.each([
  ["Crawl4AI", "crawl/0.1", false],
  ["crawl.example", "crawl/0.1", false],
  ["Shop", "Shop24Bot/1.0", false],
  ["Shop25Bot", "Shop24Bot/1.0", false],
  ["shop24bot/2", "Shop24Bot/1.0", true],
  ["360Spider", "Mozilla/5.0 (compatible; 360Spider)", true],
  ["tea.example_bot", "Mozilla/5.0 (compatible; tea.example_bot +http://a.test)", true],
  ["Tea", "Tea.example/1.0", true],
])("whether User-agent: %s names %s is %s", (name, agent, isNamed) => {
  expect(allows(`User-agent: ${name}\nDisallow: /`, "/page", agent)).toBe(!isNamed);
});

describe("delays", () => {
  test.each([
    ["Crawl-delay: 1.5", 1500],
    ["Crawl-delay: .5 # half", 500],
    ["Crawl-delay: 0,5", 500],
    ["Crawl-delay: 10 seconds", 10_000],
    ["Crawl-delay: 500 milliseconds", 500],
    ["Crawl-delay: 500\u00A0Millis", 500],
    ["Crawl-delay: 500ms", 500],
    ["Crawl-delay: 2 min.", 120_000],
    ["Crawl-delay: 5 during the day", 5000],
    ["Crawl-delay: abc", 0],
    ["Crawl-delay: -1", 0],
    ["Request-rate: 5/1", 200],
    ["Request-rate: 30/1m 0600-0845", 2000],
    ["Request-rate: 0/1", 0],
    ["Request-rate: 10", 0],
    ["Crawl-delay: 2\nRequest-rate: 1/10s", 10_000],
    ["Crawl-delay: 20\nRequest-rate: 1/10s", 20_000],
    ["Crawl-delay: 1\nUser-agent: other\nCrawl-delay: 60", 1000],
    ["Crawl-delay: 60\nUser-agent: mybot\nCrawl-delay: 1", 1000],
  ])("%j", (lines, delayMs) => {
    expect(parse(forAll(lines)).delayMs).toBe(delayMs);
  });

  test.each(["", "User-agent: *\nDisallow: /a", "User-agent: mybot\nAllow: /", "User-agent: x"])(
    "one above the first group is for everybody: %j",
    (groups) => expect(parse(`Crawl-delay: 3\n${groups}`).delayMs).toBe(3000),
  );
});

describe("properties", () => {
  const textOf = (...units: string[]) => fc.string({ unit: fc.constantFrom(...units) });

  test("matching agrees with a regular expression", () => {
    const pattern = textOf("a", "b", "/", "*");
    const agrees = fc.property(pattern, fc.boolean(), textOf("a", "b", "/"), (body, ends, path) => {
      const anchor = ends ? "$" : "";
      const expected = new RegExp(`^/${body.replaceAll("*", ".*")}${anchor}`).test(`/${path}`);
      expect(allows(forAll(`Disallow: /${body}${anchor}`), `/${path}`)).toBe(!expected);
    });
    fc.assert(agrees, { seed: 1, numRuns: 2000 });
  });

  test("any bytes give usable rules", () => {
    const start = fc.constantFrom("", "User-agent: *", "Allow: /", "Crawl-delay:", "Request-rate:");
    const rest = fc.oneof(fc.uint8Array(), textOf("%", "*", "$", "9", "0", "/", ".", "e", " "));
    const usable = fc.property(fc.array(fc.tuple(start, rest)), fc.string(), (lines, agent) => {
      const parts = lines.flatMap((line) => [...line, "\n"]).map((part) => Buffer.from(part));
      const rules = parse(Buffer.concat(parts), agent);
      expect(rules.allows("http://a.test/robots.txt")).toBe(true);
      expect(rules.delayMs).toSatisfy((ms) => ms >= 0 && ms < Infinity);
    });
    fc.assert(usable, { seed: 1, numRuns: 500 });
  });
});
