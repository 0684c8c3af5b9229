import type { Response } from "@crawl/core";
import { isHtml, type RequestRecord } from "@crawl/core/internal";
import { isSameSite, withoutQuery } from "../../lib/domain-key.js";
import { postsPassword } from "./passwords.js";
import { isLoginUrl, isLogoutUrl } from "../walls/answer.js";

/** How the spider came to log in. The form is not kept, since its tokens serve only once. */
export interface LoginSource {
  /** The page whose callback gave the login. Without one, it was the first start request. */
  readonly page?: RequestRecord;
  /** That page's, if it had a password field. */
  readonly title?: string;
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
    const { url, redirects = [] } = source.page ?? {};
    this.#addresses = new Set((url ? [...redirects.slice(1), url] : []).map(withoutQuery));
  }

  /** Follows the spider's own way in, which a second login would disturb. */
  advance(request: RequestRecord, response: Response): void {
    if (this.stage === "given" && postsPassword(request)) this.stage = "posted";
    const { page } = this.source;
    const isOnItsWay =
      this.stage === "posted" ||
      (this.stage === "remembered" && page !== undefined && startOf(request) === startOf(page));
    const isPage = response.status < 300 || response.status === 304;
    if (isOnItsWay && isPage && !this.isForm(response)) this.stage = "open";
  }

  /** Such a request meets the form by right. */
  isPartOfIt(request: RequestRecord): boolean {
    const { url } = request;
    return this.isAt(url) || isLogoutUrl(url) || postsPassword(request);
  }

  isAt(url: string): boolean {
    return this.#addresses.has(withoutQuery(url)) || (this.source.isPlain && isLoginUrl(url));
  }

  /** A link may lead to another site's login. */
  isAskedForBy(from: string, to: string): boolean {
    return this.isAt(to) && (this.#addresses.has(withoutQuery(to)) || isSameSite(from, to));
  }

  /** The title tells it from a page with a login box in its corner. */
  isForm(response: Response): boolean {
    const { title } = this.source;
    return title !== undefined && hasPasswordField(response) && titleOf(response) === title;
  }
}

export function hasPasswordField(response: Response): boolean {
  const { buffer, byteOffset, length } = response.body;
  if (!isHtml(response) || !Buffer.from(buffer, byteOffset, length).includes("assword"))
    return false;
  return response.css("input[type=password i]").length > 0;
}

export function titleOf(response: Response): string {
  return response.css("title").text();
}

export function startOf({ url, redirects }: RequestRecord): string {
  return redirects?.[0] ?? url;
}
