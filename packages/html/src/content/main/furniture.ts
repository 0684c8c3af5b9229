// Signs mislead: a page's whole text may be in a `<form>`, a `.sidebar-layout`, or forty `.widget`s.
// So each is weighed against how much of the page it would take away.

import { holds, Kind, type Tree } from "../../markup/tree.js";
import type { Signs } from "./signs.js";
import type { WeighedPage } from "./weighed-page.js";

// An element with more than these shares of the page's worth wraps the content, whatever it is called.
const SURE_SHARE = 0.9;
const SURE_SHARE_WITH_TITLE = 0.5;
const LIKELY_SHARE = 0.45;
const LIKELY_SHARE_WITH_TITLE = 0.1;
/** If the elements with one sign have more than this between them, they are the content. */
const GROUP_SHARE = 0.5;
const MENU_LINK_SHARE = 0.9;
/** With less prose than this beside its comments, a page is a discussion and not an article. */
const ARTICLE = 700;
const DISCUSSION_TYPE = /DiscussionForumPosting|QAPage/;

export function dropFurniture(page: WeighedPage, signs: Signs, landmark: number | undefined): void {
  const { tree, worth, titles } = page;
  function wrapsContent(element: number, share: number, shareWithTitle: number): boolean {
    if (landmark !== undefined && holds(tree, element, landmark)) return true;
    if (titles[element]) return worth[element]! > worth[0]! * shareWithTitle;
    return worth[element]! > worth[0]! * share && !isMenuBesideText(page, [element]);
  }

  for (const element of signs.trinkets) page.drop(element);
  for (const element of signs.sure) {
    if (!wrapsContent(element, SURE_SHARE, SURE_SHARE_WITH_TITLE)) page.drop(element);
  }
  page.weigh();

  for (const [sign, elements] of signs.likely) {
    // An article may well have more comments than text.
    const share = sign === "comment" ? 1 : LIKELY_SHARE;
    const group = outermost(
      tree,
      elements.filter((element) => !wrapsContent(element, share, LIKELY_SHARE_WITH_TITLE)),
    );
    if (!isContent(page, sign, group)) for (const element of group) page.drop(element);
  }
  page.weigh();
}

function isContent(page: WeighedPage, sign: string, group: number[]): boolean {
  const { tree, worth, prose } = page;
  if (sign === "hidden") return false;
  if (sign !== "comment") {
    return sum(worth, group) > worth[0]! * GROUP_SHARE && !isMenuBesideText(page, group);
  }
  const comments = sum(prose, group);
  const rest = prose[0]! - comments;
  return rest < Math.min(ARTICLE, comments) || (comments > 0 && saysItIsDiscussion(tree));
}

/** A manual's table of contents may be far longer than one of its pages. */
function isMenuBesideText({ text, linked, prose }: WeighedPage, elements: number[]): boolean {
  const isMenu = sum(linked, elements) > sum(text, elements) * MENU_LINK_SHARE;
  return isMenu && prose[0]! > sum(prose, elements);
}

function sum(figures: ArrayLike<number>, elements: number[]): number {
  return elements.reduce((total, element) => total + figures[element]!, 0);
}

/** By its schema.org type, in microdata or JSON-LD. */
function saysItIsDiscussion(tree: Tree): boolean {
  return tree.names.some((name, node) => {
    if (!name) return false;
    const hasText = tree.kinds[node + 1] === Kind.text;
    const isJsonLd =
      name === "script" && hasText && tree.attribute(node, "type")?.includes("ld+json");
    return DISCUSSION_TYPE.test(
      isJsonLd ? tree.data(node + 1) : (tree.attribute(node, "itemtype") ?? ""),
    );
  });
}

function outermost({ ends }: Tree, elements: number[]): number[] {
  const found: number[] = [];
  for (const element of elements) {
    if (found.length === 0 || element >= ends[found.at(-1)!]!) found.push(element);
  }
  return found;
}
