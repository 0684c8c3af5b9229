import { isHttpUrl } from "../checks/http-syntax.js";
import { browserHref } from "./browser-href.js";

/** What a page's relative links are resolved against. */
export interface Base {
  readonly url: string;
  readonly withoutFragment: string;
  /** Such as `https:`. */
  readonly protocol: string;
  /** All that comes before the path. */
  readonly root: string;
  /** The URL as far as the last `/` of its path. */
  readonly folder: string;
}

/** `href` is that of the page's first `<base>`. */
export function baseOf(pageUrl: string, href: string | undefined): Base {
  const declared = href === undefined ? null : URL.parse(href, pageUrl);
  const chosen = isHttpUrl(declared) ? declared : new URL(pageUrl);
  const spelt = browserHref(chosen);
  const { href: url, protocol, pathname } = spelt === chosen.href ? chosen : new URL(spelt);
  const root = url.slice(0, url.indexOf("/", protocol.length + 2));
  const folder = root + pathname.slice(0, pathname.lastIndexOf("/") + 1);
  return { url, withoutFragment: url.split("#", 1)[0]!, protocol, root, folder };
}
