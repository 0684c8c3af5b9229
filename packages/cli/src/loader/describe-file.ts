import { realpathSync } from "node:fs";
import { relative } from "node:path";
import type { SitemapSpider, Spider } from "@crawl/core";
import { configOf, resolveSettings } from "@crawl/core/internal";
import { checkStarts } from "@crawl/engine/internal";
import type { SpiderFlags } from "../flags/spider-flags.js";
import { describeError } from "../terminal/describe-error.js";
import { type Declaration, declarationOf, traceDeclarations } from "./declarations.js";
import { checkIsNoInstance, type SpiderClass, spiderExports } from "./find-spider.js";
import { importFile } from "./import-file.js";
import { loadSpider } from "./load-spider.js";

/** A spider, as plain data. `loadSpider(file, flags, exportName)` makes it. */
export interface FoundSpider {
  name: string;
  file: string;
  exportName: string;
  /** The hosts of its `startUrls` and `sitemapUrls`. */
  startHosts: string[];
  /** Its own code gives its first requests, or may. */
  startsInCode: boolean;
  configFile?: string;
  /** What a run would warn of. */
  warnings: string[];
}

/** An exported class, which may yet turn out to be a base of others. */
export interface Candidate extends FoundSpider {
  /** The same, whichever file exports the class. */
  id: string;
  /** Those of the classes that it extends. */
  baseIds: string[];
  isAbstract: boolean;
  /** Until it is, `name` is only that of its class. */
  isMade: boolean;
  /** It is meant to run, even if other spiders extend it. */
  standsAlone: boolean;
  /** Why it cannot be made, or what is wrong with its settings. */
  problem?: string;
}

export interface FileContents {
  candidates: Candidate[];
  /** Why the file cannot be loaded. */
  problem?: string;
}

/** Loads a file, and makes and checks each spider that it exports. Sends nothing, and never rejects. */
export async function describeFile(file: string, flags: SpiderFlags): Promise<FileContents> {
  try {
    const exports = await importFile(file);
    const classes = new Set(spiderExports(exports).values());
    if (classes.size === 0) checkIsNoInstance(exports, file);
    const path = realpathSync(file);
    if (classes.size > 0) await traceDeclarations(path);
    const candidates: Candidate[] = [];
    for (const spiderClass of classes) {
      const declared = declarationOf(spiderClass)!;
      const itsFile = declared.path === path ? file : relative(".", declared.path);
      candidates.push(await describeClass(spiderClass, declared, itsFile, flags));
    }
    return { candidates };
  } catch (error) {
    return { candidates: [], problem: describeError(error) };
  }
}

async function describeClass(
  spiderClass: SpiderClass,
  declared: Declaration,
  file: string,
  flags: SpiderFlags,
): Promise<Candidate> {
  const { exportName, isAbstract } = declared;
  const candidate: Candidate = {
    name: spiderClass.name,
    file,
    exportName,
    startHosts: [],
    startsInCode: false,
    warnings: [],
    id: idOf(declared),
    baseIds: baseIdsOf(spiderClass),
    isAbstract,
    isMade: false,
    standsAlone: false,
  };
  if (isAbstract) return candidate;
  try {
    const { spider, settings } = await loadSpider(file, flags, exportName);
    candidate.isMade = true;
    // Before the overrides, which would make a base look like a whole spider.
    candidate.standsAlone = standsAlone(spider);
    candidate.name = typeof spider.name === "string" ? spider.name : spiderClass.name;
    candidate.configFile = configOf(spider)?.file;
    const resolved = resolveSettings(spider, settings);
    candidate.name = resolved.settings.name;
    candidate.warnings = resolved.warnings;
    checkStarts(spider);
    candidate.startHosts = startHostsOf(spider);
    candidate.startsInCode = Boolean(spider.startRequests ?? spider.onStart);
  } catch (error) {
    candidate.problem = describeError(error);
  }
  return candidate;
}

function idOf({ path, exportName }: Declaration): string {
  return `${path}#${exportName}`;
}

function baseIdsOf(spiderClass: object): string[] {
  const base = Object.getPrototypeOf(spiderClass);
  if (!base) return [];
  const declared = declarationOf(base);
  return [...(declared ? [idOf(declared)] : []), ...baseIdsOf(base)];
}

/** A base often has a `startRequests()` for its heirs, so that counts only beside a `name`. */
function standsAlone(spider: Spider & Pick<SitemapSpider, "sitemapUrls">): boolean {
  const { name, startUrls, sitemapUrls, startRequests, parse } = spider;
  if (sitemapUrls?.length) return true;
  return startUrls?.length ? Boolean(parse ?? startRequests) : Boolean(name && startRequests);
}

function startHostsOf(spider: Spider & Pick<SitemapSpider, "sitemapUrls">): string[] {
  const urls = [spider.sitemapUrls ?? [], spider.startUrls ?? []].flat();
  return [...new Set(urls.flatMap((url) => URL.parse(String(url))?.hostname ?? []))];
}
