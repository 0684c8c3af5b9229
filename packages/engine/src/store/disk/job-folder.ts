import { existsSync } from "node:fs";
import { chmod, mkdir, readdir, readFile, realpath, writeFile } from "node:fs/promises";
import { join, relative, sep } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { SetupError } from "@crawl/core";
import { ClassicLevel, type DatabaseOptions } from "classic-level";
import { replaceFile } from "../../items/files/replace-file.js";
import { Database } from "./database.js";
import { MARKER, STORE } from "./layout.js";
import { explainDamage, explainFailure } from "./store-errors.js";
import { findDamage } from "./find-damage.js";

/** Raise it when an older version would misread what this one writes, in the database or beside it. */
const FORMAT = 2;
/** A folder with only these counts as empty: a start that was cut short, logs, and system files. */
const HARMLESS =
  /^(crawl-store|\.crawl-job\.json.*|.*\.log|lost\+found|\.DS_Store|\.git(keep|ignore)|\.keep)$/;

/** The databases open in this process. Under POSIX, trying its own lock again would release it. */
const openHere = new Set<string>();

/** A tenth of the default patience. */
const RETRY_MS = 100;
/** LevelDB keeps one key in memory for each block. With its 4 KB blocks that is 10 bytes a URL. */
const BLOCK_BYTES = 16 * 1024;
/**
 * LevelDB maps each open table, and what is read of it stays resident. These are the least that it
 * allows: 64 tables of 1 MiB. The price is that most reads of a larger job must open a table.
 */
const FEW_SMALL_TABLES = { maxOpenFiles: 74, maxFileSize: 1 << 20 };

export interface OpenOptions {
  /** Begin a job if the folder has none. Default `true`. */
  create?: boolean;
  /** How long to wait for another process, such as `crawl status`, to let go. Default a second. */
  patienceMs?: number;
  /** Other paths that the run writes to. They may lie in the folder, and have been made already. */
  companions?: readonly string[];
  /** It holds every item and is read all over, so the whole of it would become resident. Default `false`. */
  holdsItems?: boolean;
}

export class JobInUseError extends SetupError {
  constructor(folder: string) {
    super(
      `The job in ${folder} is in use by another crawl. Let that one end, or use another folder.`,
    );
  }
}

/** Opens a job's database, which no other process can then open. */
export async function openDatabase(
  folder: string,
  { create = true, patienceMs = 1000, companions = [], holdsItems = false }: OpenOptions,
): Promise<Database> {
  try {
    const isNew = await isNewFolder(folder, create, companions);
    if (isNew) await mkdir(folder, { recursive: true });
    if (isNew) await mkdir(join(folder, STORE), { recursive: true, mode: 0o700 });
    if (!isNew || existsSync(join(folder, STORE, "CURRENT"))) await refuseIfDamaged(folder);
    const tables = holdsItems && FEW_SMALL_TABLES;
    const tuning = { createIfMissing: isNew, blockSize: BLOCK_BYTES, ...tables };
    const level = await lock(folder, tuning, patienceMs);
    await markAsJob(folder, isNew).catch(async (error) => {
      await level.close();
      throw error;
    });
    return new Database(folder, level);
  } catch (error: any) {
    if (error instanceof SetupError) throw error;
    throw new SetupError(explainFailure(folder, "open", error), { cause: error });
  }
}

/** A running crawl changes the files as they are read, so damage counts only if found twice. */
async function refuseIfDamaged(folder: string): Promise<void> {
  const location = join(folder, STORE);
  for (let last: string | undefined; ; await sleep(RETRY_MS)) {
    const damage = await findDamage(location).catch((error) => {
      if (error.code !== "ENOENT") throw error;
      return { what: `${relative(folder, error.path)} is missing` };
    });
    if (!damage) return;
    if (damage.what === last) throw new SetupError(explainDamage(folder, damage));
    last = damage.what;
  }
}

/** Whether the folder has no job yet. Throws if it cannot be used for one. */
async function isNewFolder(
  folder: string,
  create: boolean,
  companions: readonly string[],
): Promise<boolean> {
  const names = await readdir(folder).catch((error): string[] => {
    if (error.code === "ENOENT") return [];
    throw error;
  });
  if (names.includes(MARKER)) {
    const format = await readFormat(folder);
    if (format <= FORMAT) return false;
    throw new SetupError(
      `The job in ${folder} was saved by a newer version of crawl (format ${format}; this one ` +
        `reads up to ${FORMAT}). Upgrade crawl, or use another folder.`,
    );
  }
  if (!create) {
    throw new SetupError(`There is no saved job in ${folder}. Name a folder given to --state.`);
  }
  // A job whose damaged parts have been deleted still has its items here.
  if (existsSync(join(folder, "outputs", "pass.json"))) return true;
  const ours = companions.map((path) => relative(folder, path).split(sep)[0]);
  const foreign = names.find((name) => !HARMLESS.test(name) && !ours.includes(name));
  if (foreign === undefined) return true;
  throw new SetupError(
    `${folder} is not a saved job, and is not empty: it holds ${foreign}. ` +
      "Give --state a new or empty folder.",
  );
}

async function lock(
  folder: string,
  options: DatabaseOptions<string, string>,
  patienceMs: number,
): Promise<ClassicLevel> {
  const location = await realpath(join(folder, STORE));
  if (openHere.has(location)) throw new JobInUseError(folder);

  openHere.add(location);
  const level = new ClassicLevel(location, options);
  level.once("closed", () => openHere.delete(location));
  try {
    await level.open();
    return level;
  } catch (error: any) {
    openHere.delete(location);
    if (error.cause?.code !== "LEVEL_LOCKED") throw error;
    if (patienceMs <= 0) throw new JobInUseError(folder);
  }
  await sleep(RETRY_MS);
  return lock(folder, options, patienceMs - RETRY_MS);
}

async function markAsJob(folder: string, isNew: boolean): Promise<void> {
  // This fails on a mounted volume that another user owns. The database is private all the same.
  await chmod(folder, 0o700).catch(() => {});
  if (isNew) await writeFormat(folder);
}

/** Call it before a run first writes, so that older versions refuse the job from then on. */
export async function raiseFormat(folder: string): Promise<void> {
  if ((await readFormat(folder)) < FORMAT) await writeFormat(folder);
}

async function readFormat(folder: string): Promise<number> {
  const marker = join(folder, MARKER);
  const format = Number(/"format":\s*(\d+)/.exec(await readFile(marker, "utf8"))?.[1]);
  if (format) return format;
  throw new SetupError(`${marker} is damaged. Delete it; the same command then carries on.`);
}

function writeFormat(folder: string): Promise<void> {
  const marker = `${JSON.stringify({ format: FORMAT })}\n`;
  return replaceFile(join(folder, MARKER), (file) => writeFile(file, marker));
}
