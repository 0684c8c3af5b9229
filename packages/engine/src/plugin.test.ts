import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";

const NAMES = `Cap DomainGrant Job JobSummary Lease NOTES OpenRenderer PageRequest RedisPackage RenderError RenderJob
  RobotsFiles SendLog SharedRun
  Stopped decodeRecord encodeRecord openSharedStore readSharedStatus withSharedLimits`;

test("a plug-in gets these names, types included, and no others", () => {
  const source = readFileSync(join(import.meta.dirname, "plugin.ts"), "utf8");
  const lists = source.match(/(?<=^export (type )?\{)[^}]+/gm)!;
  expect(lists).toHaveLength(source.match(/^export /gm)!.length);
  const names = lists.join().replaceAll("type ", "").match(/\w+/g)!;
  expect(names.sort()).toEqual(NAMES.split(/\s+/));
});

test.each(["redis", "browser"])("@crawl/%s reaches the engine by no other way", (name) => {
  const folder = join(import.meta.dirname, `../../${name}/src`);
  const imports = readdirSync(folder, { recursive: true, encoding: "utf8" })
    .filter((file) => /(?<!\.test|\.helper)\.ts$/.test(file))
    .flatMap((file) => readFileSync(join(folder, file), "utf8").match(/"\S*\/engine\S*"/g) ?? []);
  expect([...new Set(imports)]).toEqual(['"@crawl/engine/plugin"']);
});
