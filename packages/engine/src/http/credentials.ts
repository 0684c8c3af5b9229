import { unescape } from "node:querystring";

/** Any header may hold a secret, so only those that are known not to may cross origins. */
const HARMLESS =
  /^(accept(-.+)?|content-.+|sec-(ch|fetch)-.+|user-agent|from|referer|cache-control|pragma|range|priority|dnt|sec-gpc|upgrade-insecure-requests|x-requested-with)$/;

export function withoutSecrets(headers: Readonly<Record<string, string>>): Record<string, string> {
  return Object.fromEntries(Object.entries(headers).filter(([name]) => HARMLESS.test(name)));
}

/** The value for `Authorization` or `Proxy-Authorization` that a URL's userinfo stands for. */
export function basicAuthOf({ username, password }: URL): string | undefined {
  if (!username && !password) return undefined;
  return `Basic ${Buffer.from(unescape(`${username}:${password}`)).toString("base64")}`;
}
