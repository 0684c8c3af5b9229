import { dependenciesOf, publicPackages } from "./workspace.mjs";

/**
 * What the root must declare to be installable from git. npm plans an install before release/
 * exists, so it learns of the packages' dependencies only if the root repeats them.
 */
export function rootDependencies() {
  const packages = publicPackages();
  const libraries = dependenciesOf(packages.map(({ manifest }) => manifest));
  const links = packages.map(({ id, manifest }) => [manifest.name, `file:release/${id}`]);
  const ours = [...links.map(([name]) => name), "crawl-testkit"];
  return {
    dependencies: sorted({ ...libraries, ...Object.fromEntries(links) }),
    // npm rejects `workspace:*`, so the root says `file:` and pnpm is told what that stands for.
    overrides: sorted(Object.fromEntries(ours.map((name) => [name, "workspace:*"]))),
  };
}

function sorted(object) {
  return Object.fromEntries(Object.entries(object).sort(([a], [b]) => (a < b ? -1 : 1)));
}
