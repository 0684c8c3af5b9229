/** The products that every browser's User-Agent lists, which name no crawler. */
const BROWSER_PRODUCT =
  /^(mozilla|applewebkit|gecko|chrome|safari|firefox|version|mobile|edg|opr|msie)$/;

/**
 * The crawler's name in a User-Agent header, in lower case. It is `mybot` in both `MyBot/1.0` and
 * `Mozilla/5.0 (compatible; MyBot/1.0)`.
 */
export function productTokenOf(userAgent: string): string {
  const header = userAgent.toLowerCase();
  const [first = "", ...others] = header
    .replace(/\([^()]*\)/g, " ")
    .trim()
    .split(/\s+/)
    .map(leadingName);
  if (first !== "mozilla") return first;
  const compatible = leadingName(header.split(/compatible;\s*/)[1] ?? "");
  return [compatible, ...others].find((name) => name && !BROWSER_PRODUCT.test(name)) ?? first;
}

/**
 * Whether a name in robots.txt or in a page, such as `MyBot/2.1`, names this token. RFC 9309 ends a name
 * at its first digit, but real files list `MJ12bot` and `Crawl4AI`, and mean neither `MJ` nor `Crawl`.
 */
export function namesToken(value: string, token: string): boolean {
  const name = leadingName(value.toLowerCase());
  return name !== "" && (name === token || token.startsWith(`${name}.`));
}

function leadingName(text: string): string {
  return /^[\w-]*(?:\.[\w-]+){0,8}/.exec(text)![0];
}
