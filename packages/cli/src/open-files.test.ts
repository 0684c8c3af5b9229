import { execFile } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { promisify } from "node:util";
import { expect, test } from "vitest";
import { jsonLines, project, spider } from "./project.helper.js";

const BIN = resolve(import.meta.dirname, "../bin/crawl.js");

test.skipIf(process.platform === "win32")("more hosts than open files lose nothing", async (t) => {
  const members = "concurrentRequests = 300; parse({ url }) { return { url }; }";
  const { cwd, site, read } = await project(t, { "shop.ts": spider(members) });
  const urls = Array.from({ length: 600 }, (_, n) => site.url("/a", `site${n}.localhost`));
  writeFileSync(join(cwd, "urls.txt"), urls.join("\n"));
  const run = "run shop.ts --urls urls.txt --state job --cache cache -o o.jsonl --stats stats.json";
  const limited = ["-c", 'ulimit -n 256 && exec "$@"', "sh", process.execPath, BIN];
  await promisify(execFile)("sh", [...limited, ...run.split(" ")], { cwd });
  const saved: string[] = jsonLines(read("o.jsonl")).map(({ url }) => url);
  expect(saved.toSorted()).toEqual(urls.toSorted());
  expect(JSON.parse(read("stats.json"))).toMatchObject({ retriesCount: 0, failedRequestsCount: 0 });
});
