import { spawnSync } from "node:child_process";
import { readdirSync } from "node:fs";
import { fileURLToPath } from "node:url";

// Listed from the sources, since `dist` keeps the output of files that have been deleted.
const known = readdirSync(new URL("../src", import.meta.url), {
  recursive: true,
  encoding: "utf8",
}).flatMap((file) => /^benchmarks.([\w-]+)\.ts$/.exec(file)?.[1] ?? []);
const asked = process.argv.slice(2);
const unknown = asked.find((name) => !known.includes(name));
if (unknown) {
  console.error(`There is no benchmark "${unknown}". Choose from: ${known.join(", ")}.`);
  process.exit(2);
}

const runOne = fileURLToPath(new URL("run-one.js", import.meta.url));
for (const name of asked.length > 0 ? asked : known) {
  console.log(name);
  const { status } = spawnSync(process.execPath, ["--expose-gc", runOne, name], {
    stdio: "inherit",
  });
  if (status !== 0) process.exitCode = 1;
}
