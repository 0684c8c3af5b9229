import { type RunOptions, SetupError, type Spider } from "@crawl/core";
import type { Settings } from "@crawl/core/internal";
import type { Logger } from "pino";
import type { JobStatus } from "../saved/status.js";
import { memoryStorage, type Storage } from "../saved/storage.js";

export interface StorageSources {
  spider: Spider;
  settings: Settings;
  options: RunOptions;
  log: Logger;
  /** How long a silent worker keeps what it holds of a shared job. Tests shorten it. */
  leaseMs?: number;
}

/** What the engine needs of `@crawl/redis`. */
export interface Sharing {
  openFarm(url: string, sources: StorageSources): Promise<Storage>;
  shareLimits(url: string, storage: Storage, sources: StorageSources): Promise<Storage>;
  readFarmStatus(url: string, job: string): Promise<JobStatus>;
  removeFarmJob(url: string, job: string, options: { force?: boolean }): Promise<void>;
}

/** In a variable, so that neither the compiler nor a bundler insists on an optional package. */
const REDIS_PACKAGE = "@crawl/redis";

export async function loadRedisPackage(): Promise<Sharing> {
  try {
    return await import(`${REDIS_PACKAGE}/internal`);
  } catch (cause: any) {
    if (!cause.message.includes(`'${REDIS_PACKAGE}'`)) throw cause;
    const fix = "Install it beside @crawl/engine, from the same source.";
    throw new SetupError(`Sharing through Redis needs ${REDIS_PACKAGE}. ${fix}`, { cause });
  }
}

/** Opens the place where the options say that the job lives. */
export async function openStorage(sources: StorageSources): Promise<Storage> {
  const { redis, sharedLimits } = sources.options;
  if (redis !== undefined) return (await loadRedisPackage()).openFarm(redis, sources);
  const storage = await openOwnStorage(sources);
  if (sharedLimits === undefined) return storage;
  try {
    const { shareLimits } = await loadRedisPackage();
    return await shareLimits(sharedLimits, storage, sources);
  } catch (error) {
    await storage.close();
    throw error;
  }
}

async function openOwnStorage({
  spider,
  settings,
  options,
  log,
}: StorageSources): Promise<Storage> {
  if (options.state !== undefined) {
    const { openFolderStorage } = await import("../saved/folder-storage.js");
    return openFolderStorage(options.state, spider, options, log);
  }
  if (settings.incremental)
    log.warn("incremental has no effect without a saved job. Add --state DIR --recrawl.");
  return memoryStorage();
}
