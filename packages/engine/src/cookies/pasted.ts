import { hash } from "node:crypto";
import type { Cookie } from "./cookie.js";

// A pasted cookie is one in a `Cookie` header that the user wrote. It outranks the jar's of its name,
// until the site sets that name in answer to it. So a session can be renewed, and a fresh paste still wins.

/** The cookies of a header, each as `name=value`. */
export function pairsOf(header = ""): string[] {
  return header.split(";").flatMap((pair) => pair.trim() || []);
}

export function nameOf(pair: string): string {
  return pair.split("=", 1)[0]!.trim();
}

export function isRenewed(pair: string, cookies: readonly Cookie[]): boolean {
  return cookies.some(
    ({ name, renews }) => renews && name === nameOf(pair) && renews === digestOf(pair),
  );
}

/** The `renews` of a cookie that answers a request with these pasted ones, and takes the place of `former`. */
export function renewalOf(
  cookie: Cookie,
  pasted: readonly string[],
  former?: Cookie,
): string | undefined {
  const pair = pasted.find((each) => nameOf(each) === cookie.name);
  return pair === undefined ? former?.renews : digestOf(pair);
}

function digestOf(pair: string): string {
  return hash("sha256", pair, "base64url").slice(0, 16);
}
