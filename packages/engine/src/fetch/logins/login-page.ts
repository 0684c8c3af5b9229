// How a login's page is known again, by its URL and by its content.

import { hash } from "node:crypto";
import type { Response } from "@crawl/core";
import { isHtml } from "@crawl/core/internal";
import { withoutQuery } from "../../lib/domain-key.js";
import { isLoginUrl } from "../walls/answer.js";

/** As in `?page=login`, `?route=account/login` and `?title=Special:UserLogin`. */
const LOGIN_IN_QUERY = /[?&][\w-]+=(?:\w+(?:[/.:]|%2F|%3A))*(?:user)?(?:log|sign)[-_]?in(?:&|$)/i;
/** Parameters that differ from one visit to the next: the way back, and one-time values. */
const PASSING_NAME = /next|return|redir|back|continue|dest|goto|url|from|ref|state|nonce/i;
const PASSING_VALUE = /^(?:\/|https?:)|^(?=.*\d).{8}/;
const PASSWORD_FIELD = "input[type=password i]";

export function namesLogin(url: string): boolean {
  return isLoginUrl(url) || LOGIN_IN_QUERY.test(url);
}

/** The query counts where the path alone says nothing, since a whole site may live under `/index.php`. */
export function addressOf(url: string): string {
  if (isLoginUrl(url)) return withoutQuery(url);
  const lasting = [...new URL(url).searchParams].filter(
    ([name, value]) => !PASSING_NAME.test(name) && !PASSING_VALUE.test(value),
  );
  return `${withoutQuery(url)} ${lasting.map(String).sort().join("&")}`;
}

export function hasPasswordField(response: Response): boolean {
  const { buffer, byteOffset, length } = response.body;
  const mayHaveOne =
    isHtml(response) && Buffer.from(buffer, byteOffset, length).includes("assword");
  return mayHaveOne && response.css(PASSWORD_FIELD).length > 0;
}

/** A digest of a page with a password field. Its headings tell it from a page with a login box in its corner. */
export function formOf(response: Response): string | undefined {
  if (!hasPasswordField(response)) return undefined;
  const fields = response.css(`${PASSWORD_FIELD}::attr(name)`).getAll();
  const headings = response.css("title, h1").map((heading) => heading.text());
  return hash("sha256", JSON.stringify([fields, [...headings]]), "base64url").slice(0, 16);
}
