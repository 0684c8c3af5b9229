import { CrawlSpider, SetupError, SitemapSpider, Spider } from "@crawl/core";

export type SpiderClass = new (args: Record<string, string>) => Spider;

/** The default export if it is a spider, and otherwise the only spider that is exported. */
export function findSpider(exports: Record<string, unknown>, file: string): SpiderClass {
  checkIsNoInstance(exports, file);
  const exported = spiderExports(exports);
  if (exported.has("default")) return exported.get("default")!;

  const classes = [...new Set(exported.values())];
  const leaves = classes.filter(
    (base) => !classes.some((other) => other.prototype instanceof base),
  );
  if (leaves.length === 1) return leaves[0]!;
  if (leaves.length > 1) {
    const names = leaves.map(({ name }) => name).join(", ");
    throw new SetupError(
      `${file} exports several spiders (${names}). Make one the default export, or run their folder.`,
    );
  }
  throw new SetupError(
    `${file} exports no Spider. Write: export default class MySpider extends Spider { … }, ` +
      'with Spider imported from "@crawl/core".',
  );
}

/** The classes of spiders among a module's exports, by the name of the export. */
export function spiderExports(exports: Record<string, unknown>): Map<string, SpiderClass> {
  // A CommonJS file's exports are the properties of its default export.
  const entries = [...Object.entries(exports.default ?? {}), ...Object.entries(exports)];
  return new Map(
    entries.filter((entry): entry is [string, SpiderClass] => isSpiderClass(entry[1])),
  );
}

export function checkIsNoInstance(exports: Record<string, unknown>, file: string): void {
  if (!(exports.default instanceof Spider)) return;
  throw new SetupError(`${file} exports an instance. Export the class itself, without "new".`);
}

function isSpiderClass(value: unknown): value is SpiderClass {
  const isOurs = value === CrawlSpider || value === SitemapSpider;
  return typeof value === "function" && value.prototype instanceof Spider && !isOurs;
}
