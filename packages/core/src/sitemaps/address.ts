/** A word such as `null`, or a sentence, is a mistake and not a relative link. */
const LOOKS_LIKE_LINK = /^(?:https?:|\/|(?=.*(?:\/|\.[a-z]))[^\s:]+$)/i;

/**
 * The http(s) URL that an address in a sitemap or robots.txt stands for. It should be absolute,
 * but some are relative, and some lack only the scheme, as in `www.example.com/a`.
 */
export function listedUrl(written: string, base: URL): string | undefined {
  const address = written.trim();
  const beginsAtHost = address.startsWith("www.") || address.startsWith(`${base.host}/`);
  if (beginsAtHost) return URL.parse(`${base.protocol}//${address}`)?.href;
  return LOOKS_LIKE_LINK.test(address) ? URL.parse(address, base.href)?.href : undefined;
}

/** Some sites write their index as a `<urlset>`, so that only the names tell what it lists. */
export function isNamedAsSitemap(url: string): boolean {
  if (!/site[-_]?map/i.test(url)) return false;
  const { pathname } = new URL(url);
  return /\.xml(?:\.gz)?$/i.test(pathname) && /site[-_]?map/i.test(pathname);
}

/** Whether only its content can tell: `/posts.xml` and `/sitemap.php` may be pages too. */
export function mayBeSitemap(url: string): boolean {
  if (!/\.xml|\.gz|site[-_]?map/i.test(url)) return false;
  return /\.(?:xml|gz)$|\/site[-_]?map[^/]*\/?$/i.test(new URL(url).pathname);
}

/** The sitemaps that a robots.txt names. */
export function sitemapsInRobots(text: string, base: URL): string[] {
  const lines = text.matchAll(/^[ \t]*site-?maps?[ \t]*:[ \t]*([^\s#]+)/gim);
  return Array.from(lines).flatMap(([, address]) => listedUrl(address!, base) ?? []);
}
