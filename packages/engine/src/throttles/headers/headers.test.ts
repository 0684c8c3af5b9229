import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { isRefusal } from "../refusal.js";
import { answerOf, IDLE, SEEDS, throttlesOf } from "../simulation.helper.js";
import { readBudgets } from "./budgets.js";
import { DAY_MS, retryAfterMs } from "./times.js";

const NOW_MS = Date.UTC(2030, 10, 6, 8, 49, 30);
const waitFor = (value, others = {}) =>
  retryAfterMs(answerOf({ nowMs: NOW_MS, headers: { "retry-after": value, ...others } }));

describe("Retry-After", () => {
  test.each([
    "7",
    " 7.0 ",
    "7, 7",
    "7s",
    "7 seconds",
    "Wed, 06 Nov 2030 08:49:37 GMT",
    "Wed, 06 Nov 2030 08:49:37 GMT, Wed, 06 Nov 2030 08:49:37 GMT",
    "Wednesday, 06-Nov-30 08:49:37 GMT",
    "Wed Nov  6 08:49:37 2030",
    "Wed, 6 Nov 2030 09:49:37 +0100",
    "2030-11-06T08:49:37Z",
    "2030-11-06T08:49:37",
    "2030-11-06T08:49:37 UTC",
    "0m7s",
    String(NOW_MS / 1000 + 7),
    String(NOW_MS + 7000),
  ])("%j is seven seconds", (value) => expect(waitFor(value)).toBe(7000));

  test.each([
    "",
    "0",
    "-1",
    "soon",
    "NaN",
    "1e400",
    "0x10",
    "12:30",
    "soon 1 12:30",
    "5 somethings",
    "Sun, 06 Nov 1994 08:49:37 GMT",
  ])("%j names no wait", (value) => expect(waitFor(value)).toBeUndefined());

  test.each([-3_600_000, 3_600_000])("a date is read on a clock that is %d ms off", (skewMs) => {
    const dateAt = (ms) => new Date(NOW_MS + skewMs + ms).toUTCString();
    expect(waitFor(dateAt(7000), { date: dateAt(0) })).toBe(7000);
  });

  test("days are literal, and years become a day", () => {
    expect(waitFor("172800")).toBe(2 * DAY_MS);
    expect(waitFor("9999999999")).toBe(DAY_MS);
    expect(waitFor("9".repeat(400))).toBe(DAY_MS);
  });
});

describe("budgets", () => {
  const family = (prefix, limit, remaining, reset) => ({
    [`${prefix}-limit`]: limit,
    [`${prefix}-remaining`]: remaining,
    [`${prefix}-reset`]: reset,
  });
  const x = (reset) => family("x-ratelimit", "100", "40", reset);
  const at = { limit: 100, remaining: 40, reset: { atMs: NOW_MS + 30_000 } };
  const within = { limit: 100, remaining: 40, reset: { inMs: 30_000 } };
  const windowed = { ...within, windowMs: 60_000 };
  const epoch = String(NOW_MS / 1000 + 30);

  test.each([
    ["GitHub", { ...x(epoch), "x-ratelimit-used": "60", "x-ratelimit-resource": "core" }, [at]],
    ["X", family("x-rate-limit", "100", "40", epoch), [at]],
    ["Discord", { ...x(`${epoch}.123`), "x-ratelimit-reset-after": "30.0" }, [within]],
    [
      "Reddit",
      { ...family("x-ratelimit", undefined, "40.0", "30"), "x-ratelimit-used": "60" },
      [within],
    ],
    ["Shopify", { "x-shopify-shop-api-call-limit": "32/40" }, [{ limit: 40, remaining: 8 }]],
    ["epoch ms", family("x-rate-limit-workspace", "100", "40", `${epoch}000`), [at]],
    ["Atlassian", x("2030-11-06T08:50Z"), [at]],
    ["lemlist", x("Wed Nov 06 2030 09:50:00 GMT+0100 (Central European Time)"), [at]],
    ["GitLab", family("ratelimit", "100", "40", epoch), [at]],
    [
      "WHOOP",
      family("x-ratelimit", "100, 100;window=60, 10000;window=86400", "40", "30"),
      [windowed],
    ],
    [
      "OpenAI",
      {
        "x-ratelimit-limit-requests": "100",
        "x-ratelimit-remaining-requests": "40",
        "x-ratelimit-reset-requests": "0m30s",
        "x-ratelimit-remaining-tokens": "0",
      },
      [within],
    ],
    [
      "a window in the name",
      { "x-ratelimit-remaining-minute": "4", "x-ratelimit-remaining-day": "9" },
      [
        { remaining: 4, windowMs: 60_000 },
        { remaining: 9, windowMs: DAY_MS },
      ],
    ],
    ["draft 3", family("ratelimit", "100, 10;w=1, 100;w=60", "40", "30"), [windowed]],
    [
      "draft 6",
      { ...family("ratelimit", "100", "40", "30"), "ratelimit-policy": "100;w=60" },
      [windowed],
    ],
    [
      "draft 7",
      { ratelimit: "limit=100, remaining=40, reset=30", "ratelimit-policy": "10;w=1, 100;w=60" },
      [windowed],
    ],
    [
      "draft 8",
      {
        ratelimit: '"a,b;c"; r=40; t=30, "daily";r=9;pk=:dHJpYWw=:, "size";r=0',
        "ratelimit-policy":
          '"daily";q=1000;w=86400,"a,b;c"; q=100; w=60,"size";q=9;qu="content-bytes"',
      },
      [windowed, { remaining: 9, limit: 1000, windowMs: DAY_MS }],
    ],
    ["unlimited", family("x-ratelimit", "0", "0", "30"), []],
    ["negative", family("x-ratelimit", "-1", "-1", "-1"), []],
  ])("%s", (_name, headers, expected) => {
    expect(readBudgets(headers)).toMatchObject(expected);
  });

  test("a 403 is a refusal only with nothing remaining, or with Retry-After", () => {
    expect(isRefusal(403, { "x-ratelimit-remaining": "0" })).toBe(true);
    expect(isRefusal(403, { ratelimit: '"a";r=0;t=5' })).toBe(true);
    expect(isRefusal(403, { "retry-after": "5" })).toBe(true);
    expect(isRefusal(403, { "x-ratelimit-remaining": "1" })).toBe(false);
    expect(isRefusal(403, {})).toBe(false);
  });
});

test.each(SEEDS)(
  "no headers cause a crash, a zero wait, an endless one, or a state that JSON loses (seed %d)",
  (seed) => {
    const pieces = [
      "0",
      "1",
      "30",
      "-1",
      ".",
      "9".repeat(30),
      "1e9",
      '"',
      '"a"',
      ",",
      ";",
      " ",
      "/",
    ];
    const words = [
      "r=",
      "t=",
      "w=",
      "q=",
      "remaining=",
      "reset=",
      "s",
      "Wed, 06 Nov 2030 08:49:37",
    ];
    const value = fc.oneof(
      fc.constantFrom(...pieces),
      fc.string({ unit: fc.constantFrom(...pieces, ...words), maxLength: 8 }),
      fc.constantFrom(...pieces, ...words).map((piece) => piece.repeat(5000)),
      fc.string(),
    );
    const name = fc.constantFrom(
      ...["retry-after", "date", "age", "ratelimit", "ratelimit-policy", "x-api-call-limit"],
      ...["limit", "remaining", "used", "reset", "reset-after"].map(
        (role) => `x-ratelimit-${role}`,
      ),
    );
    const reply = fc.record({
      status: fc.constantFrom(200, 302, 403, 429, 503),
      headers: fc.dictionary(name, value, { maxKeys: 8, size: "max" }),
    });
    const property = fc.property(fc.array(reply, { maxLength: 6 }), (replies) => {
      const { stack } = throttlesOf();
      let nowMs = NOW_MS;
      for (const [page, parts] of replies.entries()) {
        stack.onSend(nowMs);
        nowMs += 10;
        stack.onAnswer(answerOf({ ...parts, nowMs, url: `http://a.test/${page}` }));
        const untilMs = stack.hold(nowMs, IDLE)?.untilMs ?? nowMs;
        if (parts.status === 429) expect(untilMs).toBeGreaterThan(nowMs);
        expect(untilMs - nowMs).toBeLessThan(8 * DAY_MS);
        expect(stack.pace(nowMs).delayMs).toBeLessThan(8 * DAY_MS);
        expect(JSON.stringify(stack.save())).not.toMatch(/(?<!Requests"|Domain"|dip"):null/);
        nowMs = untilMs;
      }
    });
    fc.assert(property, { seed, numRuns: 600 });
  },
);
