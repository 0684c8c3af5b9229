import { readFileSync } from "node:fs";
import { SetupError, type Spider, type SpiderSettings } from "@crawl/core";
import { isPlainObject, OwnCode } from "@crawl/core/internal";
import { WatchedArgs } from "../flags/args.js";
import { settingsFrom } from "../flags/settings.js";
import type { SpiderFlags } from "../flags/spider-flags.js";
import { describeError } from "../terminal/describe-error.js";
import { findSpider, type SpiderClass } from "./find-spider.js";
import { importFile } from "./import-file.js";
import { nameAfterFile } from "./name-after-file.js";

export interface LoadedSpider {
  spider: Spider;
  settings: SpiderSettings;
  args: WatchedArgs;
}

/** Makes the spider that a file exports, with its `-a` arguments and its `-s` overrides. */
export async function loadSpider(file: string, flags: SpiderFlags): Promise<LoadedSpider> {
  const args = new WatchedArgs(flags.arg ?? []);
  const spiderClass = findSpider(await importFile(file), file);
  nameAfterFile(spiderClass, file);
  const spider = construct(spiderClass, args);
  args.checkNoneIsALimit(new OwnCode(spider, readFileSync(file, "utf8")));
  return { spider, args, settings: settingsFrom(flags.set ?? [], spider) };
}

function construct(spiderClass: SpiderClass, args: WatchedArgs): Spider {
  let spider: Spider;
  try {
    spider = new spiderClass(args.values);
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
