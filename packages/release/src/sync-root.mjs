// npm run sync-root: after a public package is added, or its dependencies change.
import { rootDependencies } from "./root-dependencies.mjs";
import { readManifest, ROOT, writeManifest } from "./workspace.mjs";

const root = readManifest(ROOT);
const { dependencies, overrides } = rootDependencies();
writeManifest(ROOT, { ...root, dependencies, pnpm: { ...root.pnpm, overrides } });
