import { expect, test } from "vitest";
import { rootDependencies } from "./root-dependencies.mjs";
import { readManifest, ROOT } from "./workspace.mjs";

const root = readManifest(ROOT);

test("the root repeats the public packages' dependencies (to mend it: npm run sync-root)", () => {
  const { dependencies, pnpm } = root;
  expect({ dependencies, overrides: pnpm.overrides }).toEqual(rootDependencies());
});

test("npm can read every dependency of the root", () => {
  const testkit = readManifest(`${ROOT}/packages/testkit`);
  const lists = [root, testkit].map((manifest) => [
    manifest.dependencies,
    manifest.devDependencies,
  ]);
  expect(JSON.stringify(lists)).not.toContain("workspace:");
});
