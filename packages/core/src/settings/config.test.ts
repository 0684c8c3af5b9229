import { describe, expect, test } from "vitest";
import { SetupError } from "../setup-error.js";
import { Spider } from "../spider/spider.js";
import { configOf, createWithConfig } from "./config.js";
import { checkConfig, resolveSettings } from "./resolve-settings.js";

const [team, own, other] = [() => {}, () => {}, () => {}];
const create = (spiderClass, settings) =>
  createWithConfig(spiderClass, {}, checkConfig(settings, "crawl.config.ts"));
const withFields = (fields) =>
  class Shop extends Spider {
    constructor() {
      super();
      Object.assign(this, fields);
    }
  };
const resolve = (project, fields, overrides = {}) =>
  resolveSettings(create(withFields(fields), project), overrides).settings;

describe("a project's settings", () => {
  test("are outranked by fields, and both by overrides", () => {
    const project = { maxPages: 1, maxItems: 1, maxDepth: 1, maxErrors: 1 };
    const fields = { maxItems: 2, maxDepth: 2, maxErrors: undefined };
    expect(resolve(project, fields, { maxDepth: 3 })).toMatchObject({
      maxPages: 1,
      maxItems: 2,
      maxDepth: 3,
      maxErrors: 1,
    });
  });

  test("are outranked by a getter, whose list is joined too", () => {
    class Shop extends Spider {
      get maxPages() {
        return 2;
      }
      get pipelines() {
        return [own];
      }
    }
    const { settings } = resolveSettings(create(Shop, { maxPages: 1, pipelines: [team] }));
    expect(settings).toMatchObject({ maxPages: 2, pipelines: [team, own] });
  });

  test.each([
    ["is declared", (spider) => (spider.pipelines = [own]), [team, own]],
    ["is empty", (spider) => (spider.pipelines = []), [team]],
    ["is pushed to", (spider) => spider.pipelines.push(own), [team, own]],
    ["ends with them", (spider) => (spider.pipelines = [own, ...spider.pipelines]), [own, team]],
  ])("have each step once in a list that %s", (_, change, expected) => {
    class Shop extends Spider {
      constructor() {
        super();
        change(this);
      }
    }
    const project = { pipelines: [team] };
    expect(create(Shop, project).pipelines).toEqual(expected);
    expect(project.pipelines).toEqual([team]);
  });

  test("can be read by a field, and changed for no other spider", () => {
    class Shop extends Spider {
      userAgent = `${this.userAgent} shop`;
      _ = (this.domains["a.test"].downloadDelay = 9);
    }
    const project = { userAgent: "Team/1", domains: { "a.test": { downloadDelay: 1 } } };
    expect(create(Shop, project).userAgent).toBe("Team/1 shop");
    expect(project.domains["a.test"].downloadDelay).toBe(1);
    expect(() => new Shop()).toThrow(TypeError);
  });

  test("merge headers and domains, however their names are written", () => {
    const settings = resolve(
      {
        headers: new Headers({ "x-team": "1", "x-both": "team" }),
        domains: {
          "a.test": { downloadDelay: 1, maxPages: 5, headers: { a: "1", b: "1" } },
          "b.test": { downloadDelay: 2 },
        },
      },
      { headers: { "X-Both": "own" }, domains: { "A.test": { maxPages: 6, headers: { B: "2" } } } },
    );
    expect(settings.headers).toEqual({ "x-team": "1", "x-both": "own" });
    expect(Object.fromEntries(settings.domains)).toMatchObject({
      "a.test": { downloadDelayMs: 1000, maxPages: 6, headers: { a: "1", b: "2" } },
      "b.test": { downloadDelayMs: 2000 },
    });
  });

  test("keep apart the keys of a spider that has its own", () => {
    const domains = { "a.test:1": { maxPages: 1 }, "a.test:2": { maxPages: 2 } };
    const settings = resolve({ domains }, { throttleKey() {}, domains: { "a.test:3": {} } });
    const caps = [1, 2, 3].map((port) => settings.domains.get(`a.test:${port}`).maxPages);
    expect(caps).toEqual([1, 2, Infinity]);
  });

  test("know which domains the spider did not name itself", () => {
    class Shop extends Spider {
      domains = { ...this.domains, "B.test": {} };
    }
    const spider = create(Shop, { domains: { "a.test": {}, "b.test": {} } });
    expect(configOf(spider).domains).toEqual(["a.test"]);
  });

  test("give way to a spider's User-Agent header", () => {
    const headers = { "User-Agent": "Own/1" };
    expect(resolve({ userAgent: "Team/1" }, { headers }).userAgent).toBe("Own/1");
    expect(resolve({ userAgent: "Team/1", headers }, {}).userAgent).toBe("Team/1");
  });

  test("are named in a warning of their own", () => {
    const spider = create(withFields({ timeout: 5000 }), { downloadDelay: 500 });
    expect(resolveSettings(spider).warnings).toEqual([
      expect.stringMatching(/^In crawl.config.ts: downloadDelay is in seconds/),
      expect.stringMatching(/^timeout is in seconds/),
    ]);
  });

  test("hide no fault of the spider's", () => {
    expect(() => resolve({ downloadDelay: 1 }, { delay: 5 })).toThrow("Did you mean downloadDelay");
    expect(() => resolve({ pipelines: [team] }, { pipelines: other })).toThrow("must be a list");
  });

  test.each([
    [{ download_delay: 1 }, /^In crawl.config.ts: .*Did you mean downloadDelay/],
    [{ name: "a", timeout: "soon" }, /^The settings in crawl.config.ts have 2 faults/],
    [{ domains: { "not a host": {} } }, /^In crawl.config.ts: Each key of domains/],
    [undefined, /^crawl.config.ts must export/],
    [() => ({}), /^crawl.config.ts must export/],
  ])("are refused by their file's name: %j", (settings, message) => {
    const check = () => resolve(settings, {});
    expect(check).toThrow(SetupError);
    expect(check).toThrow(message);
  });
});
