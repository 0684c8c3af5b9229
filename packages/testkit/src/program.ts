import { existsSync, readdirSync } from "node:fs";
import { delimiter, join } from "node:path";

const POSTGRESQL = "/usr/lib/postgresql";

/**
 * The path of a program that some tests need, for `describe.skipIf(!path)`. If it is missing this
 * says so, and where `CRAWL_REQUIRE_PROGRAMS` is set, as in CI, it throws.
 */
export function findProgram(name: string, debianPackage = name): string | undefined {
  // Debian keeps servers in sbin, which is only on root's PATH, and PostgreSQL's by their version.
  const versions = existsSync(POSTGRESQL) ? readdirSync(POSTGRESQL) : [];
  const ofPostgres = versions.map((version) => join(POSTGRESQL, version, "bin"));
  const folders = [...(process.env.PATH ?? "").split(delimiter), "/usr/sbin", ...ofPostgres];
  const path = folders.map((folder) => join(folder, name)).find((file) => existsSync(file));
  if (path) return path;
  const problem = `${name} is not on PATH`;
  if (process.env.CRAWL_REQUIRE_PROGRAMS) throw new Error(`${problem}, and these tests need it.`);
  process.stderr.write(
    `${problem}, so the tests that need it are skipped. To get it: apt-get install ${debianPackage}\n`,
  );
  return undefined;
}
