import { Request, RequestError } from "@crawl/core";
import {
  callbackOf,
  messageOf,
  noteReader,
  type Reader,
  recordOf,
  type RequestRecord,
  resultsOf,
} from "@crawl/core/internal";
import { originOf } from "../../lib/domain-key.js";
import { Stopped } from "../../lib/ending.js";
import type { Uses } from "../../store/run-parts.js";
import type { Boundaries } from "../boundaries.js";
import { type Download, type Fetch, isPublic } from "../call.js";
import { DownloadError } from "../errors.js";
import type { Homes } from "../homes.js";
import { postsPassword } from "./passwords.js";
import type { UserMiddleware } from "../middleware.js";
import { errorOf } from "../outcome.js";
import { hopToStart } from "../redirect.js";
import { isLoginUrl } from "../walls/answer.js";
import { follow } from "../walls/ask-again.js";
import { isNotice } from "../walls/notice.js";
import { hasPasswordField, type Login } from "./login.js";

/** A callback gives its login before this many other results. */
const MOST_RESULTS = 1000;

export interface LogInParts extends Uses<"spider" | "settings" | "secrets" | "sites"> {
  homes: Homes;
  boundaries: Boundaries;
  middleware: UserMiddleware;
  reader: Reader;
}

export type Entry =
  /** The site showed no form, or has led on from it to another page. */
  | { type: "admitted" }
  /** It has had the password, and has given the form again or a 4xx. */
  | { type: "refused" }
  /** It has had the password, and its answer does not tell. */
  | { type: "unclear" }
  /** Nothing is known against the password. */
  | { type: "failed"; reason: string; isOutage: boolean };

interface End {
  request: RequestRecord;
  download: Download;
}

/** Logs in as the spider did. Only the login is taken from its code, and the answer reaches no callback. */
export async function logIn(login: Login, fetch: Fetch, parts: LogInParts): Promise<Entry> {
  const { page } = login.source;
  const send = (request: RequestRecord): Promise<End> => sendToEnd(request, fetch, parts);
  try {
    // From the start of its chain, since a single sign-on's address serves only once.
    const form = page && (await send(hopToStart(page) ?? page));
    if (form && form.download.response.status >= 400) throw errorOf(form.download);
    if (form && !isLoginUrl(form.request.url) && !hasPasswordField(form.download.response))
      return { type: "admitted" };
    const request = await parts.middleware.asOne(() =>
      form ? loginFrom(page, form, parts) : firstStart(parts),
    );
    if (!request) throw new Error("The code that gave the login has given none this time.");
    return entryAt(await send(request), login);
  } catch (error) {
    if (error instanceof Stopped) throw error;
    return {
      type: "failed",
      reason: parts.secrets.mask(messageOf(error)),
      isOutage: isOutage(error),
    };
  }
}

function entryAt({ request, download: { response } }: End, login: Login): Entry {
  const isBack = login.isAt(request.url) && hasPasswordField(response);
  if (response.status >= 400 || isBack || login.isForm(response)) return { type: "refused" };
  return { type: request.redirects && !login.isAt(request.url) ? "admitted" : "unclear" };
}

async function loginFrom(
  page: RequestRecord,
  { request, download }: End,
  { spider, homes, reader }: LogInParts,
): Promise<RequestRecord | undefined> {
  const handler = callbackOf(page)!;
  const callback = typeof handler === "string" ? Reflect.get(spider, handler) : handler;
  noteReader(download.response, reader);
  const given = await loginAmong(callback.call(spider, download.response), MOST_RESULTS);
  const login = given && { ...homes.admitChild(given, request) };
  if (login && isPublic(download)) login.publicOnly = true;
  return login;
}

async function firstStart({ spider, homes }: LogInParts): Promise<RequestRecord | undefined> {
  const login = await loginAmong(spider.startRequests?.(), 1);
  if (login) homes.admitStart(login);
  return login;
}

async function loginAmong(results: unknown, most: number): Promise<RequestRecord | undefined> {
  let count = 0;
  for await (const result of await resultsOf(results)) {
    if (result instanceof Request && postsPassword(recordOf(result)))
      return { ...recordOf(result) };
    if (++count === most) break;
  }
  return undefined;
}

/** Follows its redirects. Throws if the site is down or closed. */
async function sendToEnd(start: RequestRecord, fetch: Fetch, parts: LogInParts): Promise<End> {
  const { boundaries, homes, secrets, settings, sites } = parts;
  const ask = (request: RequestRecord): Promise<Download> => {
    homes.settle(request);
    secrets.note(request);
    return fetch({ request, origin: sites.origin(originOf(request.url)), purpose: "probe" });
  };
  if (boundaries.isOffsite(originOf(start.url)))
    throw new Error("The login's host is not in allowedDomains.");
  const end = await follow(start, await ask(start), ask, parts, settings.maxRedirects);
  const { response, refusal } = end.download;
  if (response.status >= 500 || refusal) throw errorOf(end.download);
  if (response.status >= 300 || !isNotice(response.body)) return end;
  const details = { request: response.request, isRetryable: true };
  throw new DownloadError("blocked", "The site says that it is closed.", details);
}

function isOutage(error: unknown): boolean {
  if (error instanceof DownloadError) return error.isRetryable;
  const status = (error instanceof RequestError && error.response?.status) || 0;
  return status >= 500 || status === 429;
}
