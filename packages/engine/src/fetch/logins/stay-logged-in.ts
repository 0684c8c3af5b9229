import type { Response } from "@crawl/core";
import { headerRecordOf } from "@crawl/core/internal";
import { isRedirect } from "../../transport/header-values.js";
import { isIdempotent } from "../../transport/idempotent.js";
import type { Call, Download, Fetch, FetchStep } from "../call.js";
import { DownloadError } from "../errors.js";
import { isHandled } from "../retries.js";
import { isLoginUrl } from "../walls/answer.js";
import type { KnownLogins } from "./known-logins.js";
import type { Login } from "./login.js";
import { Renewal, type RenewalParts } from "./renewal.js";

const FUTILE = "It does so for this page even just after logging in.";
const DOUBTED = "Logging in again has not helped with other pages.";
const NOT_REPEATED = "The request is not sent again without retry: true.";

export interface LoginParts extends RenewalParts {
  logins: KnownLogins;
}

/** When a site asks for a login that the spider has made before, makes it again and repeats the request. */
export function stayLoggedIn(parts: LoginParts): FetchStep {
  const { logins, settings } = parts;
  const renewals = new WeakMap<Login, Renewal>();

  function step(call: Call, next: Fetch, login: Login | undefined): Promise<Download> {
    if (!login) return next(call);
    if (login.stage !== "open") return watchWayIn(call, next, login);
    if (!renewals.has(login)) renewals.set(login, new Renewal(parts, login));
    return fetchAsMember(call, next, login, renewals.get(login)!);
  }

  async function watchWayIn(call: Call, next: Fetch, login: Login): Promise<Download> {
    const download = await next(call);
    logins.advance(login, call.request, download.response);
    return download;
  }

  async function fetchAsMember(
    call: Call,
    next: Fetch,
    login: Login,
    renewal: Renewal,
  ): Promise<Download> {
    const { request, origin, purpose, sink } = call;
    for (;;) {
      while (renewal.underWay) await renewal.underWay;
      const before = renewal.count;
      // A file may take hours, and has set its cookies long since.
      const first = await (sink ? next({ ...call }) : renewal.track(next({ ...call })));
      if (!isShutOut(call, first, login)) return first;
      const { status } = first.response;
      const mayRepeat = request.retry ?? (status >= 400 || isIdempotent(request.method ?? "GET"));
      // A wall's test has found what others were not believed in, and the wall takes their answers back.
      const isForWall = renewal.isInDoubt || status === 403;
      if (isForWall && purpose !== "probe") return giveUp(first, DOUBTED);
      await first.retractions?.retract();

      let again: Download | undefined;
      const isLetIn = async (): Promise<boolean> =>
        !isShutOut(call, (again = await next({ ...call })), login);
      const isDue = !renewal.underWay && renewal.count === before && !renewal.failure;
      if (isDue && (!renewal.isInDoubt || renewal.allowsInDoubt()))
        await renewal.run(origin.name, next, mayRepeat ? isLetIn : undefined);
      if (renewal.failure) return giveUp(first, renewal.failure);
      if (!mayRepeat) return giveUp(first, NOT_REPEATED);
      if (isForWall) return giveUp(first, DOUBTED);
      if (again) return isShutOut(call, again, login) ? giveUp(again, FUTILE) : again;
    }
  }

  function isShutOut({ request }: Call, { response, ageMs }: Download, login: Login): boolean {
    const { status } = response;
    if (ageMs !== undefined || isHandled(status, request, settings)) return false;
    if (status < 300) return login.isForm(response) && !login.isPartOfIt(request);
    const target = targetOf(response);
    const isAsking = target
      ? login.isAskedForBy(request.url, target)
      : login.source.isPlain && (status === 403 || (status === 401 && !request.errback));
    // A new token would not reach the requests that wait, and might end the one that they have.
    const hasToken = request.headers?.authorization?.startsWith("Bearer");
    return isAsking && !hasToken && !login.isPartOfIt(request);
  }

  return (call, next) => {
    const login = call.isFromMiddleware ? undefined : logins.of(call.request);
    return login instanceof Promise
      ? login.then((known) => step(call, next, known))
      : step(call, next, login);
  };
}

function targetOf(response: Response): string | undefined {
  const headers = headerRecordOf(response);
  if (!isRedirect(response.status, headers)) return undefined;
  return URL.parse(String(headers.location), response.url)?.href;
}

/**
 * The form is not the page, so the request fails, and that is a wall if a page that worked fails too.
 * A 4xx speaks for itself, and a redirect to some other page that has the form may be meant.
 */
async function giveUp(download: Download, reason: string): Promise<Download> {
  const { response, retractions } = download;
  const target = targetOf(response);
  if (response.status >= 400 || (target && !isLoginUrl(target))) return download;
  await retractions?.retract();
  const details = { request: response.request, isSuspect: true };
  throw new DownloadError("blocked", `The site asks for the login. ${reason}`, details);
}
