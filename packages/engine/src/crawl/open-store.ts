import type { RunOptions } from "@crawl/core";
import { localDay } from "../lib/local-day.js";
import { loadOptional } from "../lib/optional-package.js";
import { memoryStore } from "../store/memory/memory-store.js";
import type { JobRecord } from "../store/shared/summary.js";
import type { JobStatus } from "../store/status.js";
import type { Store, StoreOptions } from "../store/store.js";

/** What the engine needs of `@crawl/redis`. */
export interface RedisPackage {
  openFarm(url: string, options: StoreOptions): Promise<Store>;
  shareLimits(url: string, store: Store, options: StoreOptions): Promise<Store>;
  readFarmStatus(url: string, job: string): Promise<JobStatus>;
  /** Nothing, if there is no such job. */
  readFarmJob(url: string, job: string): Promise<JobRecord | undefined>;
  removeFarmJob(url: string, job: string, options: { force?: boolean }): Promise<void>;
}

export function loadRedisPackage(): Promise<RedisPackage> {
  return loadOptional("@crawl/redis", "Sharing through Redis");
}

/** Opens the store that the options name. */
export async function openStore(given: StoreOptions): Promise<Store> {
  const { redis, sharedLimits } = given.options;
  if (redis !== undefined) return (await loadRedisPackage()).openFarm(redis, given);
  const store = await openOwnStore(given);
  if (sharedLimits === undefined) return store;
  try {
    return await (await loadRedisPackage()).shareLimits(sharedLimits, store, given);
  } catch (error) {
    await store.close();
    throw error;
  }
}

/** The day on which the pass began that a run would carry on. Nothing, if it would begin one. */
export async function dayOfSavedPass(
  { state, redis, job, recrawl }: RunOptions,
  name: string,
): Promise<string | undefined> {
  if (redis !== undefined) {
    const record = await (await loadRedisPackage()).readFarmJob(redis, job ?? name);
    return record && !(record.pass.isFinished && recrawl)
      ? localDay(record.passBeganAtMs)
      : undefined;
  }
  if (state === undefined) return undefined;
  const pass = await (await import("../store/disk/disk-store.js")).readDiskPass(state);
  return pass?.isFinished && recrawl ? undefined : pass?.day;
}

async function openOwnStore(given: StoreOptions): Promise<Store> {
  const { settings, options, log } = given;
  if (options.state !== undefined)
    return (await import("../store/disk/disk-store.js")).openDiskStore(options.state, given);
  if (settings.incremental)
    log.warn("incremental has no effect without a saved job. Add --state DIR --recrawl.");
  return memoryStore(settings);
}
