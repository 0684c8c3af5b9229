import type { Logger } from "pino";
import type { Request } from "../request/request.js";
import type { Response } from "../response/response.js";
import { SetupError } from "../setup-error.js";
import type { Limits } from "./declared-settings.js";
import type { CrawlResult, RunOptions } from "./run.js";
import type { Spider } from "./spider.js";
import type { CrawlStats } from "./stats.js";

/** One set of cookies. */
export interface CookieJar {
  /** The cookies that a request to this URL would carry, by name. */
  get(url: string): Record<string, string>;
  /** Stores a cookie as if this URL had answered with it in `Set-Cookie`. */
  set(cookie: string, url: string): void;
  /** Forgets every cookie in this jar. */
  clear(): void;
}

/** The parts of a running crawl that a spider's methods call. */
export interface Runtime {
  readonly log: Logger;
  readonly stats: CrawlStats;
  fetch(request: Request): Promise<Response>;
  stop(error?: unknown): void;
  setLimits(limits: Limits): void;
  cookieJar(name: string): CookieJar;
}

/** What runs spiders. It lives in `@crawl/engine`, so that this package needs no network or disk. */
export interface Engine {
  start<Item>(spider: Spider<Item>, options: RunOptions): Promise<CrawlResult<Item>>;
  stream<Item>(spider: Spider<Item>, options: RunOptions): AsyncGenerator<Item, void>;
}

// Not a literal, so that neither the compiler nor a bundler sees a cycle between the packages.
const ENGINE_PACKAGE: string = "@crawl/engine";

let engine: Engine | undefined;

export function registerEngine(registered: Engine): void {
  engine = registered;
}

export async function loadEngine(): Promise<Engine> {
  try {
    if (!engine) await import(ENGINE_PACKAGE);
  } catch (cause) {
    if ((cause as NodeJS.ErrnoException).code !== "ERR_MODULE_NOT_FOUND") throw cause;
  }
  if (engine) return engine;
  throw new SetupError(
    `Running a spider needs ${ENGINE_PACKAGE}. Install it beside @crawl/core, at the same version.`,
  );
}
