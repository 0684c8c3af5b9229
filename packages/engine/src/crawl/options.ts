import { stat } from "node:fs/promises";
import { type RunOptions, SetupError } from "@crawl/core";
import { identifyWritable } from "../items/files/writable.js";
import type { Target } from "../items/open-output.js";

const isText = (value: unknown): boolean => typeof value === "string" && value !== "";
const isObject = (value: unknown): boolean => typeof value === "object" && value !== null;

type Rule = [expected: string, accepts: (value: any) => boolean];
const TEXT: Rule = ["a string", isText];
const FILES: Rule = ["a file's name, or an array of them", (value) => [value].flat().every(isText)];
const SWITCH: Rule = ["true or false", (value) => typeof value === "boolean"];

const RULES: Record<keyof RunOptions, Rule> = {
  output: FILES,
  overwrite: FILES,
  settings: ["an object", isObject],
  args: ["an object", isObject],
  urls: TEXT,
  stats: TEXT,
  state: TEXT,
  recrawl: SWITCH,
  retryFailed: SWITCH,
  redis: TEXT,
  job: TEXT,
  sharedLimits: TEXT,
  cache: TEXT,
  failures: TEXT,
  report: TEXT,
  metrics: [
    "a port from 0 to 65535",
    (port) => Number.isInteger(port) && port >= 0 && port <= 65_535,
  ],
  logLevel: TEXT,
  logFile: TEXT,
  signal: ["an AbortSignal", (value) => value instanceof AbortSignal],
};

/** Throws a `SetupError` for a bad option, or a file that cannot be written. Touches nothing. */
export async function checkOptions(options: RunOptions): Promise<void> {
  for (const [name, value] of Object.entries(options)) {
    if (!Object.hasOwn(RULES, name)) {
      const known = `The options are: ${Object.keys(RULES).join(", ")}.`;
      throw new SetupError(
        `There is no option "${name}". ${known} A spider's settings go in settings: { … }.`,
      );
    }
    const [expected, accepts] = RULES[name as keyof RunOptions];
    if (value !== undefined && !accepts(value))
      throw new SetupError(`The option ${name} must be ${expected}.`);
  }
  checkCombination(options);
  await checkFiles(options);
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
  refuse(retryFailed && !state && !redis, "--retry-failed needs the saved job. Add --state DIR.");
}

/** No file may serve two purposes, or one would destroy the other. */
async function checkFiles(options: RunOptions): Promise<void> {
  const { urls, stats, failures, report, logFile } = options;
  const uses = new Map<string, string>();
  const list =
    urls === undefined ? undefined : await stat(urls, { bigint: true }).catch(() => undefined);
  if (list?.isFile()) uses.set(`${list.dev}:${list.ino}`, "the start URLs");

  const files = [
    ...targetsOf(options).map(({ file }) => ["the items", file]),
    ["the stats", stats],
    ["the failures", failures],
    ["the report", report],
    ["the log", logFile],
  ] as [use: string, file: string | undefined][];
  for (const [use, file] of files) {
    if (file === undefined) continue;
    const identity = await identifyWritable(file, true).catch((cause) => {
      const fix = "Choose another place, or change its permissions.";
      throw new SetupError(`Cannot write ${use} to ${file}: ${cause.message}. ${fix}`, { cause });
    });
    const other = uses.get(identity);
    const isDevice = (await stat(file).catch(() => undefined))?.isFile() === false;
    if (other && other !== use && !isDevice) {
      throw new SetupError(
        `${file} cannot hold both ${other} and ${use}. Give one of them another file.`,
      );
    }
    uses.set(identity, use);
  }
}
