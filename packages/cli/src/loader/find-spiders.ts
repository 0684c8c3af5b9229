import { SetupError } from "@crawl/core";
import { nameInTable } from "@crawl/engine/internal";
import type { SpiderFlags } from "../flags/spider-flags.js";
import { printNotice, printWarning } from "../terminal/messages.js";
import { warnIfOutOfReach } from "./config.js";
import type { Candidate, FileContents, FoundSpider } from "./describe-file.js";
import { skimFile } from "./skim-file.js";
import { hasSpidersName, isFolder, spiderFiles } from "./spider-files.js";

export type { FoundSpider };

/** A file that cannot be loaded, or a spider that cannot be made or has bad settings. */
export interface Unloadable {
  file: string;
  /** The spider's, if it could be made. */
  name?: string;
  problem: string;
}

export interface Findings {
  spiders: FoundSpider[];
  unloadable: Unloadable[];
  /** The classes that were passed over because other spiders extend them. */
  bases: FoundSpider[];
  /** A message for each name that several spiders have. */
  clashes: string[];
}

/** Gives a file's contents, from `describeFile` on another thread. It never rejects. */
export type Describe = (file: string, flags: SpiderFlags) => Promise<FileContents>;

/** The spiders in these files and folders. Throws a `SetupError` if two have one name. */
export async function findSpiders(
  paths: readonly string[],
  flags: SpiderFlags,
  describe: Describe,
): Promise<Findings> {
  const findings = await surveySpiders(paths, flags, describe);
  if (findings.clashes.length > 0) throw new SetupError(findings.clashes.join("\n"));
  // One with no way to start can only be a base. The others may have been meant to run.
  for (const base of findings.bases) if (base.startsInCode) printNotice(describeBase(base));
  return findings;
}

export function describeBase({ name, file }: FoundSpider): string {
  return `${name} in ${file} is taken for a base of other spiders. To run it too, give it a name and a start of its own.`;
}

/** The same, but throws only if there is nothing to report. */
export async function surveySpiders(
  paths: readonly string[],
  flags: SpiderFlags,
  describe: Describe,
): Promise<Findings> {
  const unloadable: Unloadable[] = [];
  const byId = new Map<string, Candidate>();
  const files = spiderFiles(paths);
  // Not an error, since a shell's `*` names such files too.
  for (const path of paths)
    if (!isFolder(path) && !hasSpidersName(path))
      printWarning(
        `${path} is passed over: by its name it is a test, a config, or no .ts or .js file.`,
      );
  for (const file of files) {
    const { isScript, unexported } = skimFile(file);
    if (unexported.length > 0) unloadable.push({ file, problem: notExported(unexported, file) });
    if (isScript) continue;
    const { candidates, problem } = await describe(file, flags);
    if (problem) unloadable.push({ file, problem });
    for (const each of candidates) {
      if (!byId.has(each.id) || each.file === file) byId.set(each.id, each);
    }
  }

  const concrete = [...byId.values()].filter(({ isAbstract }) => !isAbstract);
  const extended = new Set([...byId.values()].flatMap(({ baseIds }) => baseIds));
  const isBase = ({ id, standsAlone }: Candidate): boolean => extended.has(id) && !standsAlone;
  const meantToRun = concrete.filter((each) => !isBase(each));
  for (const { file, name, isMade, problem } of meantToRun)
    if (problem) unloadable.push({ file, name: isMade ? name : undefined, problem });
  if (meantToRun.length + unloadable.length === 0) {
    throw new SetupError(
      `There is no spider in ${paths.join(", ")}. A spider's file exports a class that extends ` +
        "Spider. Write one with: crawl new NAME",
    );
  }
  warnIfOutOfReach(meantToRun.map(({ file }) => file));
  return {
    spiders: meantToRun.filter(({ problem }) => !problem),
    unloadable,
    bases: concrete.filter(isBase),
    clashes: clashesAmong(meantToRun.filter(({ isMade }) => isMade)),
  };
}

function notExported(classes: readonly string[], file: string): string {
  return `${file} does not export ${classes.join(" or ")}. Write "export class" to run it, or "abstract class" to leave it out.`;
}

/** Names become file names, and on some disks those differ neither by case nor by accents' form. */
function clashesAmong(spiders: readonly FoundSpider[]): string[] {
  const byName = new Map<string, FoundSpider[]>();
  for (const spider of spiders) {
    const key = nameInTable(spider.name).toLowerCase();
    if (!byName.get(key)?.push(spider)) byName.set(key, [spider]);
  }
  return [...byName.values()].filter(({ length }) => length > 1).map(describeClash);
}

function describeClash(spiders: readonly FoundSpider[]): string {
  const isSame = spiders.every(({ name }) => name === spiders[0]!.name);
  const places = spiders.map(({ name, file, exportName }) => {
    const place = exportName === "default" ? file : `${file} (${exportName})`;
    return isSame ? place : `"${name}" in ${place}`;
  });
  const fault = isSame ? `are named "${spiders[0]!.name}"` : "would have one {name} in a path";
  return `${spiders.length} spiders ${fault}: ${places.join(", ")}. Give each a name of its own, as in: name = "books";`;
}
