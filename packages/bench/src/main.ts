import { spawnSync } from "node:child_process";
import { fileURLToPath } from "node:url";
import { moduleNames } from "crawl-testkit";

const known = moduleNames(new URL("../src/benchmarks", import.meta.url));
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
