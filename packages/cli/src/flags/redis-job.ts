import { SetupError } from "@crawl/core";
import type { Command } from "commander";

export interface RedisJobFlags {
  redis?: string;
  job?: string;
}

export function addRedisJobFlags(command: Command): Command {
  return command
    .option("--redis <url>", "the server that holds a shared job")
    .option("--job <name>", "the job's name there: its spider's, or what --job gave it");
}

export function redisJobOf({ redis, job }: RedisJobFlags): Required<RedisJobFlags> {
  if (redis && job) return { redis, job };
  throw new SetupError("A job on Redis is named by both --redis URL and --job NAME.");
}
