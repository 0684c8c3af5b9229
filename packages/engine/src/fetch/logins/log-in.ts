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
import { type Download, isPublic } from "../call.js";
import { DownloadError } from "../errors.js";
import type { Homes } from "../homes.js";
import { accountOf, postsPassword } from "./passwords.js";
import type { UserMiddleware } from "../middleware.js";
import { errorOf } from "../outcome.js";
import { hopToStart } from "../redirect.js";
import { follow } from "../walls/ask-again.js";
import { isNotice } from "../walls/notice.js";
import { addressOf, hasPasswordField, namesLogin } from "./login-page.js";
import type { Login } from "./login.js";
import type { Ask } from "./witness.js";

/** A callback gives its login before this many other results. */
const MOST_RESULTS = 1000;

export interface LogInParts extends Uses<"spider" | "settings" | "secrets"> {
  homes: Homes;
  boundaries: Boundaries;
  middleware: UserMiddleware;
  reader: Reader;
}

export type Entry =
  /** The site showed no form, as it does to those who are logged in. */
  | { type: "skipped" }
  | { type: "posted" }
  /** The password was answered with the form, or with a 4xx. */
  | { type: "refused" }
  /** `wasHeard` if the site may have counted the password against the account. */
  | { type: "failed"; reason: string; isOutage: boolean; wasHeard: boolean };

interface End {
  request: RequestRecord;
  download: Download;
}

/** Logs in as the spider did. Only the login is taken from its code, and the answer reaches no callback. */
export async function logIn(login: Login, ask: Ask, parts: LogInParts): Promise<Entry> {
  const { page, form, account } = login.source;
  let isPosting = false;
  try {
    // From the start of its chain, since a single sign-on's address serves only once.
    const shown = page && (await sendToEnd(hopToStart(page) ?? page, ask, parts));
    if (shown && shown.download.response.status >= 400) throw errorOf(shown.download);
    if (shown && isPastForm(shown, page, form)) return { type: "skipped" };
    const request = await parts.middleware.asMiddleware(() =>
      shown ? loginFrom(page, shown, account, parts) : firstStart(account, parts),
    );
    if (!request)
      throw new Error("The code that gave the login has given none for that user and host.");
    isPosting = true;
    const end = await sendToEnd(request, ask, parts);
    const { response } = end.download;
    // A home page that a login leads to may show its form to members too.
    const isAtLogin = !end.request.redirects || namesLogin(end.request.url);
    const isRefused =
      response.status >= 400 || (isAtLogin && login.isAtForm(end.request, response));
    return { type: isRefused ? "refused" : "posted" };
  } catch (error) {
    if (error instanceof Stopped) throw error;
    const status = (error instanceof RequestError && error.response?.status) || 0;
    const isBlocked = status === 429 || (error instanceof RequestError && error.kind === "blocked");
    const isOutage =
      isBlocked || status >= 500 || (error instanceof DownloadError && error.isRetryable);
    const reason = parts.secrets.mask(messageOf(error));
    return { type: "failed", reason, isOutage, wasHeard: isPosting && isBlocked };
  }
}

function isPastForm({ request, download }: End, page: RequestRecord, form?: string): boolean {
  const hasNoForm = !namesLogin(request.url) && !hasPasswordField(download.response);
  return hasNoForm && (form !== undefined || addressOf(request.url) !== addressOf(page.url));
}

async function loginFrom(
  page: RequestRecord,
  { request, download }: End,
  account: string,
  { spider, homes, reader }: LogInParts,
): Promise<RequestRecord | undefined> {
  const handler = callbackOf(page)!;
  const callback = typeof handler === "string" ? Reflect.get(spider, handler) : handler;
  noteReader(download.response, reader);
  const given = await loginAmong(callback.call(spider, download.response), account, MOST_RESULTS);
  const login = given && { ...homes.admitChild(given, request) };
  if (login && isPublic(download)) login.publicOnly = true;
  return login;
}

async function firstStart(
  account: string,
  { spider, homes }: LogInParts,
): Promise<RequestRecord | undefined> {
  const login = await loginAmong(spider.startRequests?.(), account, 1);
  if (login) homes.admitStart(login);
  return login;
}

async function loginAmong(
  results: unknown,
  account: string,
  most: number,
): Promise<RequestRecord | undefined> {
  let count = 0;
  for await (const result of await resultsOf(results)) {
    const request = result instanceof Request && recordOf(result);
    if (request && postsPassword(request) && accountOf(request) === account) return { ...request };
    if (++count === most) break;
  }
  return undefined;
}

/** Follows its redirects. Throws if the site is down or closed. */
async function sendToEnd(start: RequestRecord, ask: Ask, parts: LogInParts): Promise<End> {
  const { boundaries, settings } = parts;
  if (boundaries.isOffsite(originOf(start.url)))
    throw new Error("The login's host is not in allowedDomains.");
  const end = await follow(start, await ask(start), ask, parts, settings.maxRedirects);
  const { response, refusal } = end.download;
  if (response.status >= 500 || refusal) throw errorOf(end.download);
  if (response.status >= 300 || !isNotice(response.body)) return end;
  const message = "The site answered with a challenge, or a notice that it is closed.";
  throw new RequestError("blocked", message, { request: response.request });
}
