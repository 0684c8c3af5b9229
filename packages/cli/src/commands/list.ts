import { stripVTControlCharacters } from "node:util";
import type { Command } from "commander";
import { addSpiderFlags, type SpiderFlags } from "../flags/spider-flags.js";
import { ExitCode } from "../lifecycle/exit.js";
import {
  describeBase,
  type FoundSpider,
  surveySpiders,
  type Unloadable,
} from "../loader/find-spiders.js";
import { printError, printNotice, printWarning } from "../terminal/messages.js";
import { type Column, formatTable } from "../terminal/table.js";

const MOST_SHOWN = 3;
const EXAMPLES = `
It loads each spider and checks its settings, and sends nothing. Any fault is exit code 2.

Examples:
  crawl list spiders/
  crawl list books.ts games.ts -a region=uk`;

const COLUMNS: Column<FoundSpider>[] = [
  { heading: "name", isText: true, cell: ({ name }) => name },
  { heading: "file", isText: true, cell: ({ file }) => file },
  { heading: "start domains", isText: true, cell: describeStarts },
];

export function addListCommand(program: Command): void {
  const command = program
    .command("list")
    .description("list a project's spiders, and check their settings")
    .argument("[paths...]", "folders of spiders, or their files (default: spiders)");
  addSpiderFlags(command)
    .addHelpText("after", EXAMPLES)
    .action(async (paths: string[], flags: SpiderFlags) => {
      process.exitCode = await list(paths.length > 0 ? paths : ["spiders"], flags);
    });
}

async function list(paths: string[], flags: SpiderFlags): Promise<number> {
  const survey = new (await import("../project/survey.js")).Survey();
  const surveying = surveySpiders(paths, flags, survey.describe);
  const { spiders, unloadable, bases, clashes } = await surveying.finally(() => survey.close());
  if (spiders.length > 0) {
    // Nothing is cut short or coloured, since scripts read it too.
    const table = formatTable(COLUMNS, spiders, Infinity).join("\n");
    process.stdout.write(`${stripVTControlCharacters(table)}\n`);
  }

  const configs = new Set(spiders.flatMap(({ configFile }) => configFile ?? []));
  if (configs.size > 0) printNotice(`Using the settings in ${[...configs].join(", ")}.`);
  bases.map(describeBase).forEach(printNotice);
  const warnings = spiders.flatMap((spider) =>
    spider.warnings.map((problem) => ({ ...spider, problem })),
  );
  linesOf(warnings).forEach(printWarning);
  const errors = [...linesOf(unloadable), ...clashes];
  errors.forEach(printError);
  return errors.length > 0 ? ExitCode.badUsage : ExitCode.ok;
}

function describeStarts({ startHosts, startsInCode }: FoundSpider): string {
  if (startHosts.length > 0) return abridge(startHosts);
  return startsInCode ? "(given by its code)" : "(needs --urls)";
}

/** A fault of a config or a base is every spider's, and is told once. */
function linesOf(faults: readonly Unloadable[]): string[] {
  const places = new Map<string, string[]>();
  for (const { name, file, problem } of faults) {
    const place = name === undefined ? file : `${name} in ${file}`;
    if (!places.get(problem)?.push(place)) places.set(problem, [place]);
  }
  return Array.from(places, ([problem, all]) =>
    all.length === 1 && problem.includes(all[0]!) ? problem : `${abridge(all)}: ${problem}`,
  );
}

function abridge(all: readonly string[]): string {
  const more = all.length - MOST_SHOWN;
  return more > 1 ? `${all.slice(0, MOST_SHOWN).join(", ")} and ${more} more` : all.join(", ");
}
