import type { RequestRecord } from "@crawl/core/internal";

const LOGIN_PATH = /(log|sign)[-_]?(in|on|out|off)\b|\b(auth|sessions?)\b/i;
const LOGIN_FIELD = /(passw(or)?d|\bpass|\bpwd)("\s|["\]]?[=:]|%5D=)/i;
const LOGIN_QUERY = /[?&](user\w*|name|email|token|code)=/i;

/** Whether a request plainly logs in or out. A link to a login form does not. */
export function isLogin({ url, method = "GET", body }: RequestRecord): boolean {
  const { pathname, search } = new URL(url);
  const fields = search + Buffer.from(body?.subarray(0, 65_536) ?? []).toString("latin1");
  if (LOGIN_FIELD.test(fields)) return true;
  return LOGIN_PATH.test(pathname) && (method !== "GET" || LOGIN_QUERY.test(search));
}
