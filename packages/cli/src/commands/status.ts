import { SetupError } from "@crawl/core";
import { faultsOf, type JobStatus, loadRedisPackage, statusOfFolder } from "@crawl/engine/internal";
import type { Command } from "commander";
import { type RedisJobFlags, addRedisJobFlags, redisJobOf } from "../flags/redis-job.js";
import { printable, printableLine } from "../terminal/printable.js";
import { counted, formatCount } from "../terminal/units.js";

interface StatusFlags extends RedisJobFlags {
  json?: boolean;
}

const EXAMPLES = `
Examples:
  crawl status job
  crawl status job --json | jq .pending
  crawl status --redis redis://localhost --job books`;

const PHASES: Record<JobStatus["phase"], string> = {
  running: "is running",
  interrupted: "was interrupted. The same command carries on",
  unfinished: "is unfinished. The same command carries on",
  finished: "is finished. --recrawl begins another",
};

export function addStatusCommand(program: Command): void {
  const command = program
    .command("status")
    .description("show what is done, pending and failed in a saved job")
    .argument("[dir]", "the folder that was given to --state");
  addRedisJobFlags(command)
    .option("--json", "print it as JSON")
    .addHelpText("after", EXAMPLES)
    .action(async (folder: string | undefined, { json, ...flags }: StatusFlags) => {
      const status = await statusOf(folder, flags);
      const text = json ? printable(JSON.stringify(status, undefined, 2)) : formatStatus(status);
      process.stdout.write(`${text}\n`);
    });
}

async function statusOf(folder: string | undefined, flags: RedisJobFlags): Promise<JobStatus> {
  const isOnRedis = flags.redis !== undefined || flags.job !== undefined;
  if (folder !== undefined && !isOnRedis && !folder.includes("://")) return statusOfFolder(folder);
  if (folder !== undefined || !isOnRedis)
    throw new SetupError("Name one job: crawl status DIR, or crawl status --redis URL --job NAME");
  const { redis, job } = redisJobOf(flags);
  return (await loadRedisPackage()).readFarmStatus(redis, job);
}

function verdictLines({ verdict }: JobStatus): string[] {
  if (!verdict) return [];
  const faults = faultsOf(verdict);
  return faults.length > 0
    ? faults.map((fault) => `bad      ${fault}`)
    : ["good     It met its expectations."];
}

function formatStatus(status: JobStatus): string {
  const { pass, phase, pages, items, pending, hasUnreadStarts, backlogs, latestFailures } = status;
  const kinds = Object.entries(status.failures);
  const failed = kinds.reduce((total, [, count]) => total + count, 0);
  const causes = kinds.map(([kind, count]) => `${formatCount(count)} ${kind}`).join(", ");
  const lines = [
    `Pass ${pass} ${PHASES[phase]}.`,
    ...(status.workers ?? []).map(
      ({ name, domains }) => `worker   ${name}, holding ${counted(domains, "domain")}`,
    ),
    ...verdictLines(status),
    `done     ${counted(pages, "page")}, ${counted(items, "item")}, ${formatCount(status.lost)} lost`,
    `pending  ${formatCount(pending)}${hasUnreadStarts ? ", and start requests not yet read" : ""}`,
    ...backlogs.map((backlog) => `  ${formatCount(backlog.pending).padStart(9)}  ${backlog.name}`),
    `failed   ${formatCount(failed)}${causes && ` (${causes})`}`,
    ...latestFailures.map(
      ({ failedAt, url, message }) => `  ${failedAt.slice(0, 16)}Z  ${url}  ${message}`,
    ),
  ];
  const unlisted = failed - latestFailures.length;
  if (latestFailures.length > 0 && unlisted > 0)
    lines.push(`  … and ${formatCount(unlisted)} earlier`);
  if (failed > 0 && phase === "finished")
    lines.push("--retry-failed runs only the failures again.");
  return lines.map(printableLine).join("\n");
}
