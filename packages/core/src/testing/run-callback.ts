import { checkOptionNames } from "../checks/check.js";
import type { RequestOptions } from "../request/request-options.js";
import { recordOf, Request } from "../request/request.js";
import { noteReader, Response } from "../response/response.js";
import { resolveSettings } from "../settings/resolve-settings.js";
import { callHandler, namedHandler } from "../spider/handlers.js";
import { checkResult, resultsOf } from "../spider/results.js";
import { attachRuntime, type Spider } from "../spider/spider.js";
import { OfflineRuntime, type SavedResponse } from "./offline-runtime.js";

/** A page to give to a callback, as if it had just been downloaded. */
export interface SavedPage extends SavedResponse, Pick<RequestOptions, "callback" | "meta"> {
  /** Default: that of `request`, or else the spider's first start URL. */
  url?: string;
  /** The request that it answers, such as one from an earlier result. It supplies the callback. */
  request?: Request;
  /** The answers to `this.fetch`, by URL. */
  fetches?: Record<string, SavedResponse>;
}

/** What a callback did with a page. */
export interface CallbackResult<Item = any> {
  /** As they were yielded: before `onItem`, `itemSchema` and the pipelines. */
  items: Item[];
  /** As they were yielded, with each handler that is a method given by its name. */
  requests: Request[];
  /** The messages that were given to `this.log`, from level `info` up. */
  logs: string[];
  /** Whether it called `this.stop()`. */
  stopped: boolean;
}

const OPTIONS = ["url", "body", "status", "headers", "callback", "meta", "request", "fetches"];
const runtimes = new WeakMap<Spider, OfflineRuntime>();

/** Runs one callback on one page, with no network. It rejects with whatever the callback throws. */
export async function runCallback<Item>(
  spider: Spider<Item>,
  page: SavedPage,
): Promise<CallbackResult<Item>> {
  checkOptionNames(page, OPTIONS, "runCallback()");
  const runtime = runtimeOf(spider);
  runtime.begin(page.fetches ?? {});
  const request = requestFor(page, runtime.settings.startUrls[0]);
  const response = new Response(request.url, { ...page, request });
  noteReader(response, runtime);

  const items: Item[] = [];
  const requests: Request[] = [];
  const returned = callHandler(spider, request.callback ?? "parse", response);
  for await (const value of await resultsOf(returned)) {
    const result = checkResult(value);
    if (result instanceof Request) requests.push(withNamedHandlers(spider, result));
    else if (result) items.push(result as Item);
  }
  return { items, requests, logs: runtime.logs, stopped: runtime.stopped };
}

function runtimeOf(spider: Spider): OfflineRuntime {
  if (typeof spider === "function") {
    throw new TypeError("runCallback() takes a spider, not its class. Write new MySpider().");
  }
  const runtime = runtimes.get(spider) ?? new OfflineRuntime(resolveSettings(spider).settings);
  runtimes.set(spider, runtime);
  attachRuntime(spider, runtime);
  return runtime;
}

function requestFor(
  { request, url, meta, ...page }: SavedPage,
  startUrl: string | undefined,
): Request {
  const address = url ?? request?.url ?? startUrl;
  if (address === undefined) throw new TypeError("runCallback() needs the page's url.");
  const handler = "callback" in page && { callback: page.callback };
  return (request ?? new Request(address)).replace({ url: address, meta, ...handler });
}

function withNamedHandlers(spider: Spider, request: Request): Request {
  const record = recordOf(request);
  record.callback &&= namedHandler(spider, record.callback);
  record.errback &&= namedHandler(spider, record.errback);
  return request;
}
