import type { Response } from "@crawl/core";
import { headerRecordOf, type RequestRecord } from "@crawl/core/internal";
import { isSameSite } from "../../lib/domain-key.js";
import { isRedirect } from "../../transport/header-values.js";
import { isLogoutUrl } from "../walls/answer.js";
import { addressOf, formOf, namesLogin } from "./login-page.js";
import { postsPassword } from "./passwords.js";

/** How the spider came to log in. The request is not kept, since its tokens serve only once. */
export interface LoginSource {
  /** The page whose callback gave it. Without one, it was the first start request. */
  readonly page?: RequestRecord;
  /** That page's `formOf`. */
  readonly form?: string;
  /** Its `accountOf`, which a repeat must share. */
  readonly account: string;
  /** Its URLs say that it is a login, and not some other form with a password. */
  readonly isPlain: boolean;
}

/** `remembered` is from an earlier pass, whose session this one may be living on. */
type Stage = "remembered" | "given" | "posted" | "open";

/** One cookie jar's login to one site, and the signs by which that site asks for it again. */
export class Login {
  /** Where the site sent the spider on its way to the form. */
  readonly #addresses: ReadonlySet<string>;

  constructor(
    readonly source: LoginSource,
    public stage: Stage,
  ) {
    const { page, form } = source;
    const isGate = page && (form !== undefined || namesLogin(page.url));
    const urls = isGate ? [...(page.redirects ?? []).slice(1), page.url] : [];
    this.#addresses = new Set(urls.map(addressOf));
  }

  /** Follows the spider's own way in, which a second login would disturb. */
  advance(request: RequestRecord, response: Response): void {
    if (this.stage === "given" && postsPassword(request)) this.stage = "posted";
    const { page } = this.source;
    const isOnItsWay =
      this.stage === "posted" ||
      (this.stage === "remembered" && page !== undefined && startOf(request) === startOf(page));
    if (isOnItsWay && isPage(response) && !this.isAtForm(request, response)) this.stage = "open";
  }

  /** Whether the answer looks like a demand for it. Only a page for members can show that the session has ended. */
  isAskedFor(request: RequestRecord, response: Response): boolean {
    const { status } = response;
    const target = targetOf(response);
    let isAsked = this.source.isPlain && (status === 401 || status === 403);
    if (target) isAsked = this.#isAt(target, request.url);
    else if (status < 300) isAsked = this.#isForm(response);
    return isAsked && !this.#isPartOfIt(request);
  }

  /** Whether a request on the way in has got the form. */
  isAtForm(request: RequestRecord, response: Response): boolean {
    return this.#isPartOfIt(request) && this.#isForm(response);
  }

  /** Such a request meets the form by right. */
  #isPartOfIt(request: RequestRecord): boolean {
    const { url } = request;
    return this.#isAt(url, url) || isLogoutUrl(url) || postsPassword(request);
  }

  #isAt(url: string, from: string): boolean {
    if (this.#addresses.has(addressOf(url))) return true;
    return this.source.isPlain && namesLogin(url) && isSameSite(from, url);
  }

  #isForm(response: Response): boolean {
    return this.source.form !== undefined && formOf(response) === this.source.form;
  }
}

export function isPage({ status }: Response): boolean {
  return status < 300 || status === 304;
}

export function targetOf(response: Response): string | undefined {
  const headers = headerRecordOf(response);
  if (!isRedirect(response.status, headers)) return undefined;
  return URL.parse(String(headers.location), response.url)?.href;
}

export function startOf({ url, redirects }: RequestRecord): string {
  return redirects?.[0] ?? url;
}
