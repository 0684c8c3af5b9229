// ../promised/README.md says what is promised, and when these lists may change.
import { spawnSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { ROOT } from "./workspace.mjs";

const PROMISED = join(ROOT, "packages/release/promised");

function run(script: string, ...args: string[]) {
  return spawnSync(process.execPath, [join(ROOT, script), ...args], { encoding: "utf8" });
}

test("every promised name and stored field exists", () => {
  const options = [
    "--ignoreConfig",
    "--noEmit",
    "--strict",
    "--skipLibCheck",
    "--module",
    "nodenext",
    "--types",
    "node",
  ];
  const { stdout, status } = run(
    "node_modules/typescript/bin/tsc",
    ...options,
    ...readdirSync(join(PROMISED, "api")).map((file) => join(PROMISED, "api", file)),
    join(PROMISED, "stored.ts"),
  );
  expect({ stdout, status }).toEqual({ stdout: "", status: 0 });
});

const commands = readFileSync(join(PROMISED, "commands.txt"), "utf8")
  .trim()
  .split("\n\n")
  .map((block) => ({ name: block.split(" ")[2]!, lines: block.split("\n") }));

test.each(commands)("crawl $name has its promised usage and flags", ({ name, lines }) => {
  const { stdout } = run("packages/cli/bin/crawl.js", name, "--help");
  const withoutDescriptions = stdout.match(/^Usage: .*|^ {2}-\S+( \S+)*/gm);
  expect(withoutDescriptions).toEqual(expect.arrayContaining(lines));
});
