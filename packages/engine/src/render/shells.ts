import type { Response, Selector } from "@crawl/core";
import { isHtml } from "@crawl/core/internal";
import type { Stats } from "../stats/stats.js";

/** Where the common frameworks put a page's content. */
const MOUNT_POINTS = "body, main, #root, #app, #__next, #__nuxt, #___gatsby, app-root";
/** A line that only asks for patience. */
const PLACEHOLDER = /^(?:loading|please wait|(?:(?:loading|please wait)\b.{0,30})?(?:\.\.\.|…))$/im;
/** With more text than this, an empty mount point is a widget's and not the page's. */
const MOST_FURNITURE_CHARACTERS = 500;
/** Enough to tell what kind of site it is. */
const SAMPLE_SIZE = 20;

/** Whether a page has scripts, and nothing yet where its content belongs. */
export function isShell(response: Response): boolean {
  if (!isHtml(response)) return false;
  try {
    if (response.css("script").length === 0) return false;
    const textOf = (part: Pick<Selector, "text">): string => part.text({ without: "noscript" });
    const text = textOf(response.css("body"));
    if (text.length > MOST_FURNITURE_CHARACTERS) return false;
    return PLACEHOLDER.test(text) || response.css(MOUNT_POINTS).some((mount) => !textOf(mount));
  } catch {
    return false; // It is too large to parse, which its callback will hear of.
  }
}

/** Looks at the first pages that are not rendered, for as long as the crawl has no item. */
export function sampleForShells({ shells, totals }: Stats, response: Response): void {
  if (shells.sampled >= SAMPLE_SIZE || totals.itemsScraped > 0) return;
  if (response.status !== 200 || !isHtml(response)) return;
  shells.sampled++;
  if (isShell(response)) shells.found++;
}

/** What to tell the user of a crawl that found only shells. */
export function shellsHint({ shells, totals }: Stats): string | undefined {
  if (totals.itemsScraped > 0 || shells.found === 0 || shells.found * 2 < shells.sampled)
    return undefined;
  return "There were no items, and the pages look like empty shells that scripts fill. Turn on the setting rendering, as by -s rendering=true. For crawl read, add --render.";
}
