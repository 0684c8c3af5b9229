import { hash } from "node:crypto";
import type { RequestRecord } from "@crawl/core/internal";
import { originOf } from "../../lib/domain-key.js";

const LOGIN_PATH = /(log|sign)[-_]?(in|on|out|off)\b|\b(auth|sessions?)\b/i;
const LOGIN_FIELD = /(passw(or)?d|\bpass|\bpwd)("\s|["\]]?[=:]|%5D=)/i;
const LOGIN_QUERY = /[?&](user\w*|name|email|token|code)=/i;
const USER_FIELD = /(?:user[-_]?(?:name|id)?|e-?mail|login|\blog)(?:%5D)?(?:=|"\s*:\s*")([^&"]*)/i;
const NEW_PASSWORD = /confirm|pass(?:word)?[-_]?2|new[-_]?pass/i;
const SIGN_UP_PATH = /regist|sign[-_]?up/i;

/** Whether a request plainly logs in or out. A link to a login form does not. */
export function isLogin({ url, method = "GET", body }: RequestRecord): boolean {
  const { pathname, search } = new URL(url);
  if (LOGIN_FIELD.test(search + textOf(body))) return true;
  return LOGIN_PATH.test(pathname) && (method !== "GET" || LOGIN_QUERY.test(search));
}

export function postsPassword({ method, body }: RequestRecord): boolean {
  return method === "POST" && LOGIN_FIELD.test(textOf(body));
}

/** Whether it makes an account or changes a password, which must not be done twice. */
export function setsPassword({ url, body }: RequestRecord): boolean {
  return NEW_PASSWORD.test(textOf(body)) || SIGN_UP_PATH.test(new URL(url).pathname);
}

/** A digest of whom a login is for, and where it goes. */
export function accountOf({ url, body, cookieJar }: RequestRecord): string {
  const user = USER_FIELD.exec(textOf(body))?.[1];
  return hash("sha256", JSON.stringify([originOf(url), cookieJar, user]), "base64url").slice(0, 16);
}

function textOf(body: RequestRecord["body"]): string {
  return Buffer.from(body?.subarray(0, 65_536) ?? []).toString("latin1");
}
