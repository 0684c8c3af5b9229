import fs from "node:fs";
import { join } from "node:path";
import { findProgram, startCrawl, startSite, tempFolder } from "crawl-testkit";
import { expect, onTestFinished, test } from "vitest";
import { redisForTest } from "./farm.helper.js";
import { restoreKeys } from "./keys.helper.js";

// Each fixture is what the command of the first release left behind when it was killed in mid-pass.
const FIXTURES = join(import.meta.dirname, "fixtures/first-release");
const PLACES = findProgram("redis-server") ? ["state", "redis"] : ["state"];

const SPIDER = `import { Spider } from "@crawl/core";
export default class extends Spider {
  proxy = process.env.SITE; // So that the saved URLs hold no port.
  obeyRobots = false;
  concurrentRequests = 1;
  *parse(response) { yield { path: new URL(response.url).pathname }; yield* response.followAll("a"); }
}`;
const PATHS = ["/1", "/2", "/3", "/4"];

async function shop(place) {
  const site = await startSite(({ url }, response) => {
    response.end(`<a href="/1"></a><a href="${url.replace(/x?$/, "x")}"></a>`);
  });
  onTestFinished(() => site.close());
  const cwd = tempFolder(onTestFinished);
  fs.writeFileSync(join(cwd, "shop.js"), SPIDER);
  fs.writeFileSync(
    join(cwd, "urls.txt"),
    PATHS.map((path) => `http://shop.test${path}\n`).join(""),
  );
  const redis = place === "redis" ? (await redisForTest()).url : undefined;
  const command = "run shop.js --urls urls.txt -o items.jsonl --recrawl".split(" ");
  command.push(...(redis ? ["--redis", redis, "--job", "default"] : ["--state", "job"]));
  return { site, cwd, redis, command, env: { ...process.env, SITE: site.url("") } };
}

test.each(PLACES)("a job that the first release left under --%s is carried on", async (place) => {
  const { site, cwd, redis, command, env } = await shop(place);
  fs.cpSync(join(FIXTURES, place), cwd, { recursive: true });
  const read = (name) => fs.readFileSync(join(cwd, name), "utf8");
  if (redis) await restoreKeys(redis, JSON.parse(read("keys.json")));
  const paths = () => read("items.jsonl").match(/\/\w+/g).sort();
  expect(paths()).toEqual(["/1", "/2"]);

  const { code, stderr } = await startCrawl(command, { cwd, env }).ended;
  expect([code, stderr]).toEqual([0, expect.not.stringContaining("was begun")]);
  expect(paths()).toEqual(PATHS.flatMap((path) => [path, `${path}x`]));
  expect(site.visits).toHaveLength(6);
});
