/* oxlint-disable typescript/no-unsafe-declaration-merging -- every merged member is optional */
import type { Logger } from "pino";
import { isPlainObject } from "../checks/plain-object.js";
import type { RequestError } from "../request/request-error.js";
import { Request, type Yields } from "../request/request.js";
import type { Response } from "../response/response.js";
import type { Limits, SpiderSettings } from "./declared-settings.js";
import type { SpiderEvents } from "./events.js";
import type { Awaitable } from "./extensions.js";
import { checkNotFetchRequest } from "./results.js";
import type { CrawlResult, EndReason, RunOptions } from "./run.js";
import { type CookieJar, loadEngine, type Runtime } from "./runtime.js";
import type { CrawlStats } from "./stats.js";

type Start = Request | URL | string;
type Listeners = { [Name in keyof SpiderEvents]?: readonly ((event: any) => unknown)[] };

/** The methods that a spider may define. */
export interface SpiderHooks<Item = any> {
  /** The callback of requests that name none. */
  parse?(response: Response): Yields<Item>;
  /** Replaces `startUrls`. It is read lazily, so it may be endless. */
  startRequests?(): Awaitable<Iterable<Start> | AsyncIterable<Start>>;
  /** Completes before the first request, on resume too. An error here fails the crawl. */
  onStart?(): Awaitable<unknown>;
  /** Runs before the pipelines. Gives the item to keep, `null` to drop it, or nothing to keep it. */
  onItem?(item: Item): Awaitable<Item | null | void>;
  /** A request with no `errback` failed for good, or a callback threw. It may yield, as a callback. */
  onError?(error: RequestError): Yields<Item>;
  /** Runs once, however the crawl ended. */
  onClose?(reason: EndReason): Awaitable<unknown>;
  /** Recognises a refusal that the status does not show. It slows the domain and is retried. */
  isBlocked?(response: Response): Awaitable<boolean>;
  /** Names the domain whose limits an origin shares. Default: its registrable domain. */
  throttleKey?(origin: string): string | undefined;
  /** Requests with one fingerprint are duplicates. Default: method, canonical URL and body. */
  fingerprint?(request: Request): string | undefined;
}

/** The method by which `CrawlSpider` and `SitemapSpider` check their fields before a crawl. */
export const checkFields = Symbol("checkFields");
export interface HasFields {
  [checkFields]?(isGivenUrls: boolean): void;
}

/** By class: the settings of its project, which a new spider has before its own fields. */
export const presets = new WeakMap<object, SpiderSettings>();

// These two are set in Spider's static block, where its private fields are in reach.
export let attachRuntime: (spider: Spider, runtime: Runtime) => void;
export let listenersOf: (spider: Spider) => Listeners;
/** Nothing, unless the spider is running. */
export let runtimeOf: (spider: Spider) => Runtime | undefined;

// Settings and hooks are declared on an interface, so that a field or a getter can supply each.
export interface Spider<Item = any> extends SpiderSettings<Item>, SpiderHooks<Item> {}

/** The base of every spider: declare settings as fields, and write `parse`. */
export class Spider<Item = any> {
  /** Strings given to the constructor or by `-a name=value`. */
  readonly args: Record<string, string>;
  /** The spider's own memory, saved with the job. */
  state: Record<string, any> = {};

  readonly #listeners: Listeners = {};
  #runtime: Runtime | undefined;

  static {
    attachRuntime = (spider, runtime) => void (spider.#runtime = runtime);
    runtimeOf = (spider) => spider.#runtime;
    listenersOf = (spider) => spider.#listeners;
  }

  /** `args` become `this.args`, in time for the field initialisers of a subclass. */
  constructor(args: Record<string, string> = {}) {
    this.args = args;
    for (const [name, value] of Object.entries(presets.get(new.target) ?? {})) {
      // One that is there already is a getter, which outranks the project.
      if (!(name in this)) Reflect.set(this, name, value);
    }
  }

  /** The crawl's pino logger. */
  get log(): Logger {
    return this.#running("log").log;
  }

  /** The stats so far. Figures of your own go in `stats.custom`. */
  get stats(): CrawlStats {
    return this.#running("stats").stats;
  }

  /** Runs the crawl to its end. It rejects only if the crawl cannot begin. */
  async start(options: RunOptions = {}): Promise<CrawlResult<Item>> {
    return (await loadEngine()).start(this, options);
  }

  /** Runs the crawl no faster than its items are read. Leaving the loop stops it. */
  async *stream(options: RunOptions = {}): AsyncGenerator<Item, void> {
    yield* (await loadEngine()).stream(this, options);
  }

  /** Downloads a page now, under the throttles, with its redirects and retries. */
  async fetch<Meta = any>(request: Request<Meta> | URL | string): Promise<Response<Meta>> {
    const runtime = this.#running("fetch()");
    checkNotFetchRequest(request);
    // The global fetch() takes options there, and ignoring them would send the wrong request.
    if (isPlainObject(arguments[1])) {
      throw new TypeError(
        "this.fetch() takes no options. Write this.fetch(new Request(url, options)).",
      );
    }
    return runtime.fetch(request instanceof Request ? request : new Request(request));
  }

  /** Ends the crawl as `"stopped"`, or as `"failed"` if given an error. */
  stop(error?: unknown): void {
    this.#running("stop()").stop(error);
  }

  /** Changes limits while the crawl runs. Those left out stay as they are. */
  setLimits(limits: Limits): void {
    this.#running("setLimits()").setLimits(limits);
  }

  /** The default cookie jar, or the one that requests name in `cookieJar`. */
  cookieJar(name = "default"): CookieJar {
    return this.#running("cookieJar()").cookieJar(name);
  }

  /** Listens to an event. Gives a function that stops listening. */
  on<Name extends keyof SpiderEvents>(
    name: Name,
    listener: (event: SpiderEvents<Item>[Name]) => unknown,
  ): () => void {
    const listeners = this.#listeners;
    listeners[name] = [...(listeners[name] ?? []), listener];
    return () => void (listeners[name] = listeners[name]?.filter((other) => other !== listener));
  }

  #running(member: string): Runtime {
    if (this.#runtime) return this.#runtime;
    throw new Error(
      `this.${member} exists only once the crawl has started. Use it in onStart() or a callback.`,
    );
  }
}
