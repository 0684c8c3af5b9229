import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { moduleNames } from "crawl-testkit";
import type { DataSet } from "./data-set.js";

const MAX_SHOWN = 20;

const known = moduleNames(new URL("../src/sets", import.meta.url));
const [folder, ...asked] = process.argv.slice(2);
if (!folder || !existsSync(folder) || asked.some((name) => !known.includes(name))) {
  console.error(`Usage: npm run conformance -- DATA_FOLDER [SET…]\nSets: ${known.join(", ")}`);
  process.exit(2);
}

for (const name of asked.length > 0 ? asked : known) {
  const check: DataSet = (await import(`./sets/${name}.js`)).default;
  const { checked, disagreements, note } = await check(resolve(folder));
  const agreement = `${checked - disagreements.length} of ${checked} agree`;
  console.log(`${name}: ${agreement}${note ? ` (${note})` : ""}`);
  for (const line of disagreements.slice(0, MAX_SHOWN)) console.log(`  ${line}`);
  if (checked === 0 || disagreements.length > 0) process.exitCode = 1;
}
