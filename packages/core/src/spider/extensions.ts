import type { Request } from "../request/request.js";
import type { Response } from "../response/response.js";
import type { Spider } from "./spider.js";

export type Awaitable<T> = T | Promise<T>;

/**
 * Wraps a download. It runs once the request's domain is ready, and each call of `next` passes the
 * throttles. `next` gives every response, redirects and errors included.
 */
export type Middleware = (
  request: Request,
  next: (request?: Request) => Promise<Response>,
) => Awaitable<Response>;

/** Gives the item to pass on, `null` to drop it, or nothing to pass it on as it is. */
export type ItemStep<Item = any> = (item: Item, spider: Spider) => Awaitable<Item | null | void>;

/** A step for items, as a function or as an object that also opens and closes with the crawl. */
export type Pipeline<Item = any> =
  | ItemStep<Item>
  | {
      /** Runs before the first item. */
      open?(spider: Spider): Awaitable<unknown>;
      /** Gives the item to pass on, `null` to drop it, or nothing to pass it on as it is. */
      process?: ItemStep<Item>;
      /** Runs after the last item. */
      close?(spider: Spider): Awaitable<unknown>;
    };
