import { mkdirSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { tempFolder } from "crawl-testkit";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { hub, savedCrawl } from "../store/saved-crawl.helper.js";
import { checkPlaceholders, fillPlaceholders } from "./placeholders.js";

/** A minute before midnight, by the local clock. */
function lateOn(day) {
  vi.useFakeTimers({
    toFake: ["Date"],
    now: new Date(2030, 0, day, 23, 59),
    shouldAdvanceTime: true,
  });
  onTestFinished(() => void vi.useRealTimers());
}

describe("{name}", () => {
  test.each([
    ["books", "out/{name}.jsonl", "out/books.jsonl"],
    ["example.com", "{name}/{name}.csv", "example.com/example.com.csv"],
    ["../../etc $&", "out/{name}.jsonl", "out/_._.._etc___.jsonl"],
    ["..", "out/{name}", "out/__"],
    ["-", "{name}", "_"],
    ["{date}", "{name}.csv", "_date_.csv"],
    ["a.b#c", "shop.sqlite#{name}", "shop.sqlite#a_b_c"],
    [
      "a.b",
      "postgres://me:{name}{x}@db/shop#raw.{name}",
      "postgres://me:{name}{x}@db/shop#raw.a_b",
    ],
  ])("of %s fills %s", async (name, output, filled) => {
    checkPlaceholders({ output });
    expect((await fillPlaceholders({ output }, name)).options.output).toBe(filled);
  });
});

describe("other braces", () => {
  test.each([
    ["{Name}.csv", "Did you mean {name}?"],
    ["${name}.csv", "Did you mean {name}?"],
    ["{{name}}.csv", "Did you mean {name}?"],
    ["{date:%Y}.csv", "Did you mean {date}?"],
    ["{time}.csv", "There are {name} and {date}."],
    ["postgres://me:hush@db/shop?password=hush#{spider}", "db/shop#{spider} is not"],
  ])("in %s are a slip", (output, message) => {
    expect(() => checkPlaceholders({ output })).toThrow(message);
    expect(() => checkPlaceholders({ output })).not.toThrow("hush");
  });

  test("are text if they hold no word, or are in the name of something that exists", () => {
    const folder = join(tempFolder(onTestFinished), "{old}");
    expect(() => checkPlaceholders({ output: "{3F25-04E0}/{1,2}{}.csv" })).not.toThrow();
    expect(() => checkPlaceholders({ state: join(folder, "job") })).toThrow("{old}");
    mkdirSync(folder);
    expect(() => checkPlaceholders({ state: join(folder, "job") })).not.toThrow();
  });
});

describe("{date}", () => {
  test("is refused in --state", () => {
    expect(() => checkPlaceholders({ state: "jobs/{date}" })).toThrow("--recrawl");
  });

  test("is the day on which the pass began, over several nights", async () => {
    const { run, folder, paths } = await savedCrawl(hub("/a", "/b", "/c"));
    const out = join(folder, "out");
    const options = {
      output: undefined,
      overwrite: join(out, "{date}/{name}.jsonl"),
      logFile: join(out, "{date}/{name}.log"),
      recrawl: true,
    };
    const all = ["/", "/a", "/b", "/c"];

    lateOn(1);
    expect((await run({ maxPages: 2 }, options)).reason).toBe("maxPages");
    lateOn(2);
    expect((await run({}, options)).asked).toHaveLength(2);
    lateOn(3);
    expect((await run({}, { ...options, recrawl: false })).asked).toEqual([]);
    expect(readdirSync(out)).toEqual(["2030-01-01"]);

    expect((await run({}, options)).asked).toEqual(all);
    expect(readdirSync(out)).toEqual(["2030-01-01", "2030-01-03"]);
    for (const day of readdirSync(out)) {
      expect(readdirSync(join(out, day))).toEqual(["Pages.jsonl", "Pages.log"]);
      expect(paths(join(out, day, "Pages.jsonl"))).toEqual(all);
    }
  });

  test("does not keep a night from being compared with the last", async () => {
    let links = Array.from({ length: 12 }, (_, n) => `/${n}`);
    const { run, folder } = await savedCrawl((...exchange) => hub(...links)(...exchange));
    const options = { output: undefined, overwrite: join(folder, "{date}.csv"), recrawl: true };
    lateOn(1);
    await run({}, options);
    links = [];
    lateOn(2);
    expect((await run({}, options)).missed).toMatchObject([{ name: "maxShrink" }]);
  });
});
