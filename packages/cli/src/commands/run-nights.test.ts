import { existsSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { jsonLines, project, spider } from "../project.helper.js";

const NIGHTLY = ["run", "spider.js", "-O", "teas.jsonl", "--state", "job", "--recrawl"];
const TEAS = 24;

const SPIDER = spider(`obeyRobots = false;
  autoThrottle = false;
  maxAttempts = 1;
  maxWait = 2; // A pass that resumes into a ban waits for it to end.
  concurrentRequests = 2;
  parse(response) {
    return response.followAll("a", { callback: this.tea });
  }
  tea(response) {
    return { name: response.css("h1").text(), price: response.css("b::text").get().trim() };
  }`);

const page = (tea, price) => [200, `<h1>Tea ${tea}</h1><b>${price}</b>`];

/** What the site answers in place of its front page, or of a tea's. */
const TROUBLES = {
  none: () => undefined,
  banned: () => [403, ""],
  halfBanned: (tea) => tea % 2 === 0 && [403, ""],
  mostlyMissing: (tea) => tea > 3 && [404, ""],
  noLinks: (tea) => tea === undefined && [200, "<h1>Welcome</h1>"],
  noPrices: (tea) => tea !== undefined && [200, `<h1>Tea ${tea}</h1>`],
};

const night = fc.record({
  trouble: fc.oneof(fc.constant("none"), fc.constantFrom(...Object.keys(TROUBLES))),
  /** Each night sells a window of the teas, so links come and go. */
  firstTea: fc.integer({ min: 0, max: 3 }),
  signal: fc.constantFrom(undefined, undefined, "SIGKILL", "SIGTERM", "SIGHUP"),
  signalAtRequest: fc.integer({ min: 1, max: TEAS + 1 }),
});

const EVERY_TROUBLE = [...Object.keys(TROUBLES), "none"].map((trouble) => ({
  trouble,
  firstTea: 0,
}));

const sortedLines = (text) => text.split("\n").filter(Boolean).sort();

test("over any nights, exit 0 means a whole file, and nothing else costs the last one", async (t) => {
  const codes = new Set();
  const property = fc.asyncProperty(
    fc.array(night, { minLength: 7, maxLength: 7 }),
    async (nights) => {
      let [tonight, price, requests, child] = [{ trouble: "none", firstTea: 0 }, 0, 0, undefined];
      const teas = () => Array.from({ length: TEAS }, (_, n) => tonight.firstTea + n);
      const { cwd, start, read } = await project(
        t,
        { "spider.js": SPIDER },
        ({ url }, response) => {
          if (++requests === tonight.signalAtRequest && tonight.signal) child.kill(tonight.signal);
          const tea = url === "/" ? undefined : Number(url.slice(1));
          const links = teas().map((n) => `<a href="/${n}"></a>`);
          const usual = tea === undefined ? [200, links.join("")] : page(tea, price);
          const [status, body] = TROUBLES[tonight.trouble](tea) || usual;
          response.writeHead(status).end(body);
        },
      );
      const contentOf = (name) => (existsSync(join(cwd, name)) ? read(name) : undefined);
      let lastGood;

      const run = async () => {
        requests = 0;
        const started = start(...NIGHTLY, "--stats", "stats.json");
        child = started.child;
        const { code } = await started.ended;
        codes.add(code);
        if (code === 0) {
          const stats = JSON.parse(read("stats.json"));
          const ended = stats.pagesCount + stats.failedRequestsCount;
          expect(stats.lostRequestsCount).toBeLessThanOrEqual(0.05 * ended);
          expect(jsonLines(read("teas.jsonl")).length).toBeGreaterThanOrEqual(TEAS / 2);
          expect(contentOf("teas.jsonl.previous")).toBeUndefined();
          lastGood = read("teas.jsonl");
        } else if (contentOf("teas.jsonl.previous") !== undefined) {
          expect(contentOf("teas.jsonl.previous")).toBe(lastGood);
        } else if (contentOf("teas.jsonl") !== lastGood) {
          // The signal came after a whole and good file had taken the last one's place.
          expect([tonight.signal !== undefined, jsonLines(read("teas.jsonl")).length]).toEqual([
            true,
            TEAS,
          ]);
          lastGood = read("teas.jsonl");
        }
        return code;
      };
      const isUnfinished = async () =>
        JSON.parse((await start("status", "job", "--json").ended).stdout).phase !== "finished";

      expect(await run()).toBe(0);
      let resumes = false;
      for (tonight of nights) {
        price++;
        const code = await run();
        const fresh = teas().map((n) => JSON.stringify({ name: `Tea ${n}`, price: String(price) }));
        if (!resumes && !tonight.signal) expect(code === 0).toBe(tonight.trouble === "none");
        if (!resumes && code === 0) expect(sortedLines(read("teas.jsonl"))).toEqual(fresh.sort());
        if (!tonight.signal) expect(code).not.toBe(null);
        resumes = (resumes || tonight.signal !== undefined) && (await isUnfinished());
      }
    },
  );
  await fc.assert(property, {
    seed: 1,
    examples: [[EVERY_TROUBLE]],
    numRuns: Number(process.env.NIGHTS_RUNS ?? 3),
    endOnFailure: true,
  });
  expect([...codes]).toEqual(expect.arrayContaining([0, 1, 3]));
}, 240_000);
