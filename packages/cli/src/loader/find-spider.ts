import { SetupError, Spider } from "@crawl/core";

export type SpiderClass = new (args: Record<string, string>) => Spider;

/** The default export if it is a spider, and otherwise the only spider that is exported. */
export function findSpider(exports: Record<string, unknown>, file: string): SpiderClass {
  if (isSpiderClass(exports.default)) return exports.default;
  if (exports.default instanceof Spider) {
    throw new SetupError(`${file} exports an instance. Export the class itself, without "new".`);
  }
  // A CommonJS file's exports are the properties of its default export.
  const named = { ...(exports.default as object), ...exports };
  if (isSpiderClass(named.default)) return named.default;

  const classes = [...new Set(Object.values(named).filter(isSpiderClass))];
  const leaves = classes.filter(
    (base) => !classes.some((other) => other.prototype instanceof base),
  );
  if (leaves.length === 1) return leaves[0]!;
  if (leaves.length > 1) {
    const names = leaves.map(({ name }) => name).join(", ");
    throw new SetupError(
      `${file} exports several spiders (${names}). Make one the default export.`,
    );
  }
  throw new SetupError(
    `${file} exports no Spider. Write: export default class MySpider extends Spider { … }, ` +
      'with Spider imported from "@crawl/core".',
  );
}

function isSpiderClass(value: unknown): value is SpiderClass {
  return typeof value === "function" && value.prototype instanceof Spider;
}
