import { stat } from "node:fs/promises";
import { type RunOptions, SetupError } from "@crawl/core";
import { boolean, type Check, oneOrMany, text, unknownName, when } from "@crawl/core/internal";
import { identifyWritable, isFileOrMissing } from "../items/files/writable.js";
import type { Target } from "../items/open-output.js";
import { addressOf, isTable, titleOf } from "../items/tables/address.js";
import { checkPlaceholders } from "./placeholders.js";

const object = when((value) => typeof value === "object" && value !== null, "an object");
const files = oneOrMany(text);

const CHECKS: Record<keyof RunOptions, Check<unknown>> = {
  output: files,
  overwrite: files,
  settings: object,
  args: object,
  urls: text,
  stats: text,
  state: text,
  recrawl: boolean,
  retryFailed: boolean,
  redis: text,
  job: text,
  sharedLimits: text,
  cache: text,
  failures: text,
  changes: text,
  report: text,
  metrics: when(
    (port) => Number.isInteger(port) && port >= 0 && port <= 65_535,
    "a port from 0 to 65535",
  ),
  logLevel: text,
  logFile: text,
  signal: when((value) => value instanceof AbortSignal, "an AbortSignal"),
};

/** Throws a `SetupError` for a bad option. */
export function checkOptions(options: RunOptions): void {
  for (const [name, value] of Object.entries(options)) {
    if (!Object.hasOwn(CHECKS, name)) {
      const { message } = unknownName("start()", "option", name, Object.keys(CHECKS));
      throw new SetupError(`${message} A spider's settings go in settings: { … }.`);
    }
    try {
      if (value !== undefined) CHECKS[name as keyof RunOptions](value, `The option ${name}`);
    } catch (cause: any) {
      throw new SetupError(cause.message, { cause });
    }
  }
  checkCombination(options);
  checkPlaceholders(options);
}

export function targetsOf({ output = [], overwrite = [] }: RunOptions): Target[] {
  return [
    ...[output].flat().map((file) => ({ file, overwrite: false })),
    ...[overwrite].flat().map((file) => ({ file, overwrite: true })),
  ];
}

function checkCombination(options: RunOptions): void {
  const { state, redis, job, sharedLimits, recrawl, retryFailed } = options;
  const refuse = (isWrong: unknown, message: string): void => {
    if (isWrong) throw new SetupError(message);
  };
  refuse(state && redis, "A job lives in one place. Give either --state or --redis.");
  refuse(
    redis && sharedLimits,
    "--redis shares the job's limits already. Leave out --shared-limits.",
  );
  refuse(job && !redis, "--job names a job on Redis. Add --redis URL.");
  refuse(recrawl && retryFailed, "Give either --recrawl or --retry-failed.");
  refuse(
    recrawl && options.cache,
    "--recrawl looks for what has changed, and --cache would replay the old pages. Leave one out.",
  );
  refuse(
    recrawl && !state && !redis,
    "--recrawl begins a new pass of a saved job. Add --state DIR.",
  );
  refuse(
    options.changes && !state,
    "--changes remembers the last pass in a job's folder. Add --state DIR --recrawl, and no --redis.",
  );
  refuse(options.changes === "-", "--changes needs a file, to write each change exactly once.");
  refuse(
    targetsOf(options).some(({ file }) => isSameTable(file, options.changes ?? "")),
    "One table cannot hold both the items and the changes. Name another, as in #changes.",
  );
  refuse(retryFailed && !state && !redis, "--retry-failed needs the saved job. Add --state DIR.");
}

/** Throws a `SetupError` for a file that cannot be written, or would serve two purposes. Touches nothing. */
export async function checkFiles(options: RunOptions): Promise<void> {
  const { urls, stats, failures, report, logFile } = options;
  const uses = new Map<string, string>();
  const list =
    urls === undefined ? undefined : await stat(urls, { bigint: true }).catch(() => undefined);
  if (list?.isFile()) uses.set(`${list.dev}:${list.ino}`, "the start URLs");

  const files = [
    ...targetsOf(options).map(({ file }) => useOf("the items", file)),
    options.changes ? useOf("the changes", options.changes) : [],
    ["the stats", stats],
    ["the failures", failures],
    ["the report", report],
    ["the log", logFile],
  ] as [use: string, file: string | undefined][];
  for (const [use, file] of files) {
    if (file === undefined) continue;
    if (/^[a-z][\w+.-]+:\/(\/|.*:.*@)/i.test(file)) {
      // A database's URL that is mistyped still holds its password.
      const shown = /[@=]|:.*:/.test(file) ? `${file.split("/")[0]}//…` : file;
      throw new SetupError(
        `Cannot write ${use} to ${shown}: it is a URL, and only local files can be ` +
          "written. Items can also go to postgres://HOST/DATABASE.",
      );
    }
    const identity = await identifyWritable(file, true).catch((cause) => {
      const fix = "Choose another place, or change its permissions.";
      throw new SetupError(`Cannot write ${use} to ${file}: ${cause.message}. ${fix}`, { cause });
    });
    const other = uses.get(identity);
    if (other && other !== use && isFileOrMissing(file)) {
      throw new SetupError(
        `${file} cannot hold both ${other} and ${use}. Give one of them another file.`,
      );
    }
    uses.set(identity, use);
  }
}

/** A database can hold tables for several purposes, and only SQLite's is a file. */
function useOf(use: string, target: string): [use: string, file?: string] {
  if (!isTable(target)) return [use, target];
  const { kind, source } = addressOf(target);
  return kind === "sqlite" ? ["a database", source] : [use];
}

function isSameTable(a: string, b: string): boolean {
  return isTable(a) && isTable(b) && titleOf(addressOf(a)) === titleOf(addressOf(b));
}
