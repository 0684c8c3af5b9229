import { loadRedisPackage } from "@crawl/engine/internal";
import type { Command } from "commander";
import { addRedisJobFlags, type RedisJobFlags, redisJobOf } from "../flags/redis-job.js";
import { printNotice } from "../terminal/messages.js";

const EXAMPLES = `
Example:
  crawl remove --redis redis://localhost --job books`;

export function addRemoveCommand(program: Command): void {
  addRedisJobFlags(program.command("remove").description("delete a finished job from Redis"))
    .option("--force", "delete it even if it is unfinished")
    .addHelpText("after", EXAMPLES)
    .action(async ({ force, ...flags }: RedisJobFlags & { force?: boolean }) => {
      const { redis, job } = redisJobOf(flags);
      const { removeFarmJob } = await loadRedisPackage();
      await removeFarmJob(redis, job, { force });
      printNotice(`The job "${job}" is removed.`);
    });
}
