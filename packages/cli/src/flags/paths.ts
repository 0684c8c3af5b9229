import { type RunOptions, SetupError } from "@crawl/core";
import { checkPlaceholders, nameInTable, type PathUse, pathsIn } from "@crawl/engine/internal";

/**
 * Throws a `SetupError` unless each of a project's spiders would get files of its own. The engine
 * fills in `{name}` and `{date}`, so pass it the options as they are.
 */
export function checkPathsFor(names: readonly string[], options: RunOptions): void {
  checkPlaceholders(options);
  if (names.length < 2) return;
  const paths = pathsIn(options);
  const shared = paths.filter(({ template }) => !template.includes("{name}"));
  if (shared.length > 0) {
    const fixes = shared.map((use) => `${use.flag} '${withName(use)}'`).join(" ");
    const flags = [...new Set(shared.map(({ flag }) => flag))].join(" and ");
    throw new SetupError(`With several spiders, ${flags} must have {name} in it. Write: ${fixes}`);
  }
  if (paths.some(({ flag, template }) => flag === "-O" && /#[^/]*\{name\}$/.test(template)))
    checkNoneIsASuccessor(names);
}

function withName({ shown, kind }: PathUse): string {
  if (kind === "table") return shown.replace(/#[^#]*$|$/, "#{name}");
  if (kind === "job") return `${shown}-{name}`;
  if (kind === "folder") return shown.replace(/\/*$/, "/{name}");
  return shown.replace(/(\.\w+)?(\.gz)?$/, "-{name}$&");
}

/** `-O` fills TABLE_new, and so would destroy the table of a spider with that name. */
function checkNoneIsASuccessor(names: readonly string[]): void {
  const tables = new Set(names.map((name) => nameInTable(name).toLowerCase()));
  const taken = [...tables].find((table) => tables.has(`${table}_new`));
  if (!taken) return;
  throw new SetupError(
    `-O fills the table ${taken}_new for the spider ${taken}, and another spider has that name. ` +
      "Rename it, or write #{name}_items.",
  );
}
