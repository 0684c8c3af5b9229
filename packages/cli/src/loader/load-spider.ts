import { readFileSync } from "node:fs";
import { SetupError, type Spider, type SpiderSettings } from "@crawl/core";
import { type Config, createWithConfig, isPlainObject, OwnCode } from "@crawl/core/internal";
import { WatchedArgs } from "../flags/args.js";
import { settingsFrom } from "../flags/settings.js";
import type { SpiderFlags } from "../flags/spider-flags.js";
import { describeError } from "../terminal/describe-error.js";
import { loadConfig, warnIfOutOfReach } from "./config.js";
import { unlessDeadlocked } from "./deadlock.js";
import { findSpider, type SpiderClass, spiderExports } from "./find-spider.js";
import { importFile } from "./import-file.js";
import { nameAfterFile } from "./name-after-file.js";

export interface LoadedSpider {
  spider: Spider;
  settings: SpiderSettings;
  args: WatchedArgs;
}

/**
 * Makes the spider that a file exports, with its project's settings, its `-a` arguments and its
 * `-s` overrides. `exportName`, from `findSpiders`, picks one of several.
 */
export async function loadSpider(
  file: string,
  flags: SpiderFlags,
  exportName?: string,
): Promise<LoadedSpider> {
  const args = new WatchedArgs(flags.arg ?? []);
  const exports = await unlessDeadlocked(file, importFile(file));
  const spiderClass = exportName
    ? spiderExports(exports).get(exportName)
    : findSpider(exports, file);
  if (!spiderClass) throw new SetupError(`${file} no longer exports the spider ${exportName}.`);
  // `findSpiders` has warned once for all of its spiders.
  if (!exportName) warnIfOutOfReach([file]);
  nameAfterFile(spiderClass, file);
  const spider = construct(spiderClass, args, await unlessDeadlocked(file, loadConfig(file)));
  args.checkNoneIsALimit(new OwnCode(spider, readFileSync(file, "utf8")));
  return { spider, args, settings: settingsFrom(flags.set ?? [], spider) };
}

function construct(spiderClass: SpiderClass, args: WatchedArgs, config?: Config): Spider {
  let spider: Spider;
  try {
    spider = config
      ? createWithConfig(spiderClass, args.values, config)
      : new spiderClass(args.values);
  } catch (cause) {
    throw new SetupError(`Cannot create ${spiderClass.name}. ${describeError(cause)}`, { cause });
  }
  // The spider's constructor may not have passed the arguments to `super`.
  if (spider.args !== args.values && isPlainObject(spider.args)) {
    args.addDefaults(spider.args);
    Reflect.set(spider, "args", args.values);
  }
  return spider;
}
