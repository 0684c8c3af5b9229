import { originOf } from "../../lib/domain-key.js";
import type { Uses } from "../../store/run-parts.js";
import { isIdempotent } from "../../transport/idempotent.js";
import type { Call, Download, Fetch, FetchStep } from "../call.js";
import { DownloadError } from "../errors.js";
import { isHandled } from "../retries.js";
import type { KnownLogins } from "./known-logins.js";
import { namesLogin } from "./login-page.js";
import { isPage, type Login, targetOf } from "./login.js";
import { Renewal, type RenewalParts } from "./renewal.js";
import type { Ask } from "./witness.js";

const FORBIDDEN = "It does so for this page though the spider is logged in.";
const DOUBTED = "Logging in again has not helped with other pages.";
const NOT_REPEATED = "The request is not sent again without retry: true.";

export interface LoginParts extends RenewalParts, Uses<"sites"> {
  logins: KnownLogins;
}

/** When a site asks for a login that the spider has made before, makes it again and repeats the request. */
export function stayLoggedIn(parts: LoginParts): FetchStep {
  const { logins, settings, sites, homes, secrets } = parts;
  const renewals = new WeakMap<Login, Renewal>();

  function step(call: Call, next: Fetch, login: Login | undefined): Promise<Download> {
    if (!login) return next(call);
    if (!renewals.has(login)) renewals.set(login, new Renewal(parts, login));
    const send = login.stage === "open" ? fetchAsMember : watchWayIn;
    return send(call, next, login, renewals.get(login)!);
  }

  async function watchWayIn(
    call: Call,
    next: Fetch,
    login: Login,
    { witness }: Renewal,
  ): Promise<Download> {
    const download = await next(call);
    logins.advance(login, call.request, download.response);
    if (login.stage === "open" && isPage(download.response)) witness.consider(call.request);
    return download;
  }

  async function fetchAsMember(
    call: Call,
    next: Fetch,
    login: Login,
    renewal: Renewal,
  ): Promise<Download> {
    const { request, origin, sink, turn } = call;
    const isTest = call.purpose === "probe";
    for (;;) {
      while (renewal.isUnderWay) await renewal.settled();
      const before = renewal.count;
      // A file may take hours, and has set its cookies long since.
      const first = await (sink ? next({ ...call }) : renewal.track(next({ ...call })));
      if (!isShutOut(call, first, login)) {
        if (turn && isPage(first.response)) renewal.witness.consider(request);
        return first;
      }
      const { status } = first.response;
      // After a 403, or in doubt, only a wall's test may cause a login. The test still gets its first
      // answer, so that the wall is found and the requests that it held are sent again.
      const isLeftToWall = renewal.isInDoubt || status === 403;
      if (isLeftToWall && !isTest) return asksEverybody(first, DOUBTED);
      await first.retractions?.retract();

      const mayRepeat = request.retry ?? (status >= 400 || isIdempotent(request.method ?? "GET"));
      let again: Download | undefined;
      const isLetIn = async (): Promise<boolean> => {
        again = await next({ ...call });
        if (isShutOut(call, again, login)) return false;
        if (isPage(again.response)) renewal.witness.adopt(request);
        return true;
      };
      if (renewal.isUnderWay) await renewal.settled();
      else if (renewal.count === before && !renewal.failure) {
        const demand = { origin: origin.name, ask: asking(next), isTest };
        await renewal.run({ ...demand, isLetIn: mayRepeat ? isLetIn : undefined });
      }

      if (renewal.failure) return fail(first, renewal.failure);
      // While the session is alive, a page that is like the form only resembles it.
      if (renewal.wasNeedless && renewal.count === before + 1)
        return isPage(first.response) ? first : asksEverybody(first, FORBIDDEN);
      if (!mayRepeat) return fail(first, NOT_REPEATED);
      if (isLeftToWall) return asksEverybody(first, DOUBTED);
      if (again) return isShutOut(call, again, login) ? asksEverybody(again, FORBIDDEN) : again;
    }
  }

  function isShutOut({ request }: Call, { response, ageMs }: Download, login: Login): boolean {
    const { status } = response;
    // A new token would not reach the requests that wait, and might end the one that they have.
    const isSpidersOwn =
      isHandled(status, request, settings) ||
      (status === 401 && request.errback) ||
      request.headers?.authorization;
    return ageMs === undefined && !isSpidersOwn && login.isAskedFor(request, response);
  }

  function asking(next: Fetch): Ask {
    return (request) => {
      homes.settle(request);
      secrets.note(request);
      return next({ request, origin: sites.origin(originOf(request.url)), purpose: "probe" });
    };
  }

  return (call, next) => {
    const login = call.isFromMiddleware ? undefined : logins.of(call.request);
    return login instanceof Promise
      ? login.then((known) => step(call, next, known))
      : step(call, next, login);
  };
}

/** A redirect to a page that merely has the form, as a home page may, is meant as it is. */
async function asksEverybody(download: Download, reason: string): Promise<Download> {
  const target = targetOf(download.response);
  return target && !namesLogin(target) ? download : fail(download, reason);
}

/** The form is not the page. It is a wall if a page that worked fails too. A 4xx speaks for itself. */
async function fail(download: Download, reason: string): Promise<Download> {
  const { response, retractions } = download;
  if (response.status >= 400) return download;
  await retractions?.retract();
  const details = { request: response.request, isSuspect: true };
  throw new DownloadError("blocked", `The site asks for the login. ${reason}`, details);
}
