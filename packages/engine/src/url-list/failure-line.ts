import { Request } from "@crawl/core";
import { isHttpUrl, isRedacted, MASK, recordOf, stringifyJson } from "@crawl/core/internal";
import { metaOf } from "../items/files/failures-file.js";
import { NO_HOME } from "../transport/credentials.js";

/** Throws for a URL that was copied from a log or a failures file, and lost a secret there. */
export function checkNotMasked(url: string, what = "its URL"): void {
  if (isRedacted(url)) refuseMasked(what);
}

function refuseMasked(what: string): never {
  throw new Error(
    `A secret in ${what} was masked as ***, so it cannot be sent. ` +
      "Put the secret back, or use a saved job and --retry-failed, which keeps requests whole.",
  );
}

/** The request that a line of a failures file stands for. It is trusted no more than it was then. */
export function fromFailure(url: string, failure: any): Request {
  const { method = "GET", callback, options, kind, startOrigin } = failure;
  if (method !== "GET") {
    throw new Error(
      `A ${method} cannot be sent again from a failures file, which has no bodies. ` +
        "Use a saved job and --retry-failed.",
    );
  }
  checkNotMasked(url);
  if (options?.proxy) checkNotMasked(options.proxy, "its proxy");
  for (const [name, value] of Object.entries(options?.headers ?? {}))
    if (value === MASK || isRedacted(String(value))) refuseMasked(`its header ${name}`);
  if (failure.isMetaMasked && stringifyJson(failure.meta ?? {}).includes(MASK))
    refuseMasked("its meta");
  const request = new Request(url, {
    ...options,
    meta: metaOf(failure),
    ...(callback && { callback }),
  });
  const record = recordOf(request);
  const { origin } = new URL(url);
  const [home, referer, first] = [startOrigin, failure.referer, failure.redirectedFrom].map(urlOf);
  record.homeOrigin = home?.origin ?? NO_HOME;
  if (referer) record.referer = isRedacted(referer.href) ? `${referer.origin}/` : referer.href;
  if (first && first.origin !== origin) record.redirects = [first.href];
  // Any secret among its headers was put there by the user, for this URL.
  if (options?.headers) record.headersOrigin = origin;
  if (failure.needsLogin) record.needsLogin = true;
  record.publicOnly = kind === "privateAddress";
  return request;
}

function urlOf(text: unknown): URL | undefined {
  const url = URL.parse(String(text));
  return isHttpUrl(url) ? url : undefined;
}
