import type { RequestRecord } from "@crawl/core/internal";

const LOGIN_PATH = /(log|sign)[-_]?(in|on|out|off)\b|\b(auth|sessions?)\b/i;
const LOGIN_FIELD = /(passw(or)?d|\bpass|\bpwd)("\s|["\]]?[=:]|%5D=)/i;
const LOGIN_QUERY = /[?&](user\w*|name|email|token|code)=/i;

/** Whether a request plainly logs in or out. A link to a login form does not. */
export function isLogin({ url, method = "GET", body }: RequestRecord): boolean {
  const { pathname, search } = new URL(url);
  if (LOGIN_FIELD.test(search + startOf(body))) return true;
  return LOGIN_PATH.test(pathname) && (method !== "GET" || LOGIN_QUERY.test(search));
}

export function postsPassword({ method, body }: RequestRecord): boolean {
  return method === "POST" && LOGIN_FIELD.test(startOf(body));
}

function startOf(body: RequestRecord["body"]): string {
  return Buffer.from(body?.subarray(0, 65_536) ?? []).toString("latin1");
}
