import { attributeOf, type Selector } from "@crawl/html";
import { checkOptionNames } from "../checks/check.js";
import { forbidsFollowing } from "./nofollow.js";
import type { Page } from "./page.js";
import { asList, compilePatterns, type OneOrMore, isAllowedBy, type Patterns } from "./patterns.js";
import { resolveHttp, routeOf, withoutFragment } from "./resolve.js";
import { compileUrlFilter, type UrlFilterOptions } from "./url-filter.js";

/** A link found on a page. `follow()` and `followAll()` take it as it is. */
export interface Link {
  /** Absolute, and without a fragment. */
  url: string;
  /** The element's readable text. */
  text: string;
  /** The link's `rel`, or the page's robots `<meta>` or `X-Robots-Tag`, says `nofollow`. */
  nofollow: boolean;
}

/** Which links to take from a page. A link must pass every option that is given. */
export interface LinkOptions extends UrlFilterOptions {
  /** Look only in the parts of the page that this or `restrictXpath` selects. */
  restrictCss?: OneOrMore<string>;
  /** Like `restrictCss`, by XPath. */
  restrictXpath?: OneOrMore<string>;
  /** Keep only links whose text matches. */
  restrictText?: Patterns;
  /**
   * Leave out `nofollow` links. `"page"` obeys the page's robots `<meta>` and `X-Robots-Tag`, but not
   * a link's `rel`. Default `false`, and `"page"` in a rule.
   */
  skipNofollow?: boolean | "page";
  /** The elements that are links. Default `["a", "area"]`. */
  tags?: OneOrMore<string>;
  /** The attributes that hold their addresses. Default `"href"`. */
  attrs?: OneOrMore<string>;
}

export const LINK_OPTIONS = Object.keys({
  allow: true,
  deny: true,
  allowDomains: true,
  denyDomains: true,
  denyExtensions: true,
  restrictCss: true,
  restrictXpath: true,
  restrictText: true,
  skipNofollow: true,
  tags: true,
  attrs: true,
} satisfies Record<keyof LinkOptions, true>);

/** The distinct links of a page that pass the options, in order. */
export function extractLinks(page: Page, options: LinkOptions): Link[] {
  checkOptionNames(options, LINK_OPTIONS, "links()");
  const isWanted = compileUrlFilter(options);
  const texts = compilePatterns(options.restrictText, "restrictText");
  const attrs = asList(options.attrs ?? "href");
  if (!page.isMarkup()) return [];
  const pageNofollow = forbidsFollowing(page);
  if (pageNofollow && options.skipNofollow) return [];

  const links = new Map<string, Link>();
  for (const element of elementsOf(page.root(), options)) {
    const nofollow = pageNofollow || /\bnofollow\b/i.test(attributeOf(element, "rel") ?? "");
    if (nofollow && options.skipNofollow && options.skipNofollow !== "page") continue;
    for (const name of attrs) {
      const href = resolveHttp(attributeOf(element, name), page) ?? "";
      const url = page.isRendered && routeOf(href) ? href : withoutFragment(href);
      if (!url || links.has(url) || !isWanted(url)) continue;
      const text = element.text();
      if (isAllowedBy(texts, text)) links.set(url, { url, text, nofollow });
    }
  }
  return [...links.values()];
}

function elementsOf(root: Selector, options: LinkOptions): Selector[] {
  const { restrictCss, restrictXpath, tags = ["a", "area"] } = options;
  const selections = [
    ...asList(restrictCss).map((query) => root.css(query)),
    ...asList(restrictXpath).map((query) => root.xpath(query)),
  ];
  const regions = selections.length > 0 ? selections.flat() : [root];
  const query = asList(tags).join(",");
  return query ? regions.flatMap((region) => region.css(query)) : [];
}
