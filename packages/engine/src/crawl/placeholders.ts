// `{name}` and `{date}` in a run's paths.

import { existsSync } from "node:fs";
import { type RunOptions, SetupError } from "@crawl/core";
import { STANDARD_OUTPUT } from "../items/files/writable.js";
import { addressOf, isTable, titleOf } from "../items/tables/address.js";
import { localDay } from "../lib/local-day.js";
import { dayOfSavedPass } from "./open-store.js";

/** One path among a run's options. */
export interface PathUse {
  flag: string;
  kind: "file" | "folder" | "table" | "job";
  /** The part that may have placeholders. */
  template: string;
  /** For messages. It has no password. */
  shown: string;
}

const FLAGS = {
  output: "-o",
  overwrite: "-O",
  changes: "--changes",
  urls: "--urls",
  state: "--state",
  job: "--job",
  cache: "--cache",
  stats: "--stats",
  failures: "--failures",
  report: "--report",
  logFile: "--log-file",
} as const satisfies Partial<Record<keyof RunOptions, string>>;
type PathOption = keyof typeof FLAGS;

const OPTIONS = Object.keys(FLAGS) as PathOption[];
/** These two say where the pass is kept, and with it its day. */
const UNDATED: readonly string[] = [FLAGS.state, FLAGS.job];
const KINDS: Record<string, PathUse["kind"]> = { state: "folder", cache: "folder", job: "job" };

/** Also `{Name}`, `{ name }`, `{{name}}`, `${name}`, `{date:%Y}` and `{name`. Other braces are just text. */
const LIKE_A_PLACEHOLDER = /\$?\{+\s*[a-z_-]+\s*(:[^{}]*)?\}+|\{(name|date)\b(?![^{}]*\})/gi;
/** A URL's login, which may hold braces, and the rest. */
const LOGIN_AND_REST = /^([a-z][\w+.-]+:\/.*@)?(.*)$/is;
const URL_START = /^[a-z][\w+.-]+:\//i;

export function pathsIn(options: RunOptions): PathUse[] {
  return OPTIONS.flatMap((option) =>
    [options[option] ?? []]
      .flat()
      .filter((path) => path !== STANDARD_OUTPUT)
      .map((path) => useOf(option, path)),
  );
}

function useOf(option: PathOption, path: string): PathUse {
  const flag = FLAGS[option];
  const kind = KINDS[option] ?? (isTable(path) ? "table" : "file");
  if (kind === "job" || !URL_START.test(path)) return { flag, kind, template: path, shown: path };
  // Any other URL is refused when the files are checked.
  if (kind !== "table") return { flag, kind, template: "{name}", shown: "a URL" };
  const template = titleOf(addressOf(path));
  const shown = path.includes("@") ? template.replace("//", "//…@") : template;
  return { flag, kind, template, shown };
}

/** Throws a `SetupError` for a placeholder that is misspelt or out of place. */
export function checkPlaceholders(options: RunOptions): void {
  for (const { flag, kind, template, shown } of pathsIn(options)) {
    if (UNDATED.includes(flag) && template.includes("{date}")) {
      throw new SetupError(
        `${flag} cannot have {date}, or a pass that is cut short would never be finished. ` +
          "Leave it out, and add --recrawl for a new pass each day.",
      );
    }
    if (kind === "job") continue;
    for (const { 0: written, index } of template.matchAll(LIKE_A_PLACEHOLDER)) {
      if (written === "{name}" || written === "{date}" || isInRealName(template, index)) continue;
      const [word] = /name|date/.exec(written.toLowerCase()) ?? [];
      const fix = word ? `Did you mean {${word}}?` : "There are {name} and {date}.";
      throw new SetupError(`${written} in ${flag} ${shown} is not a placeholder. ${fix}`);
    }
  }
}

/** Whether a file or folder exists that has the character at `index` in its name. */
function isInRealName(path: string, index: number): boolean {
  const end = path.slice(index).search(/[/\\#]|$/);
  return existsSync(path.slice(0, index + end));
}

/** The options with their placeholders filled in, and the day of the run's pass. */
export async function fillPlaceholders(
  given: RunOptions,
  name: string,
): Promise<{ options: RunOptions; day: string }> {
  const named = mapPaths(given, (path, option) =>
    path.replaceAll("{name}", () => (option === "job" ? name : nameIn(path, name))),
  );
  const isDated = pathsIn(given).some(({ template }) => template.includes("{date}"));
  const day = (isDated && (await dayOfSavedPass(named, name))) || localDay(Date.now());
  return { options: mapPaths(named, (path) => path.replaceAll("{date}", day)), day };
}

/** A spider's name as one step of a path, which is neither hidden nor taken for a flag. */
export function nameInPath(name: string): string {
  return name.normalize().replaceAll(/[^\p{L}\p{M}\p{N}_.-]|^[.-]|\.$/gu, "_");
}

/** To PostgreSQL, what comes before a dot is a schema. */
export function nameInTable(name: string): string {
  return nameInPath(name).replaceAll(".", "_");
}

function nameIn(path: string, name: string): string {
  const isTablesName = path.includes("#") && !path.includes("/", path.lastIndexOf("#"));
  return isTablesName ? nameInTable(name) : nameInPath(name);
}

function mapPaths(
  options: RunOptions,
  change: (path: string, option: PathOption) => string,
): RunOptions {
  const changed = OPTIONS.flatMap((option) => {
    const value = options[option];
    const changeOne = (path: string): string => {
      const [, login = "", rest] = LOGIN_AND_REST.exec(path)!;
      return login + change(rest!, option);
    };
    if (value === undefined) return [];
    return [[option, typeof value === "string" ? changeOne(value) : value.map(changeOne)]];
  });
  return { ...options, ...Object.fromEntries(changed) };
}
