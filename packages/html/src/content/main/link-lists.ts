// Around a text, lists of links lead elsewhere. On a listing, or within the text, they are content.

import { HEADINGS } from "../../markup/layout.js";
import { childrenOf, holds } from "../../markup/tree.js";
import { isChapter } from "./signs.js";
import type { WeighedPage } from "./weighed-page.js";

const BOXES = new Set("div section header ul ol".split(" "));
const PARTS_OF_TEXT = new Set("table li dl blockquote details".split(" "));
/** A page with less of its worth in sentences than this is a listing. */
const TEXT_SHARE = 0.6;
// Teasers are several short boxes with a linked heading each, that are the lesser part of the page.
const TEASER_COUNT = 3;
const TEASER_LENGTH = 500;
const TEASER_SHARE = 0.4;
/** A box with more pictures than this shows things. A menu may have a logo or two. */
const MENU_PICTURES = 2;

/** Content follows its title, so these are menus, however long they are and whatever they are called. */
export function dropLinksAboveTitle(page: WeighedPage, landmark: number | undefined): void {
  const { tree, text, linked } = page;
  const title = tree.names.findIndex((name, node) => name === "h1" && text[node]! > linked[node]!);
  for (let node = 1; node < title; node++) {
    if (!tree.names[node] || holds(tree, node, title) || node === landmark) continue;
    const pictures = tree.names.slice(node, tree.ends[node]).filter((name) => name === "img");
    if (page.isMostlyLinks(node) && pictures.length <= MENU_PICTURES) page.drop(node);
    node = tree.ends[node]! - 1;
  }
  page.weigh();
}

export function dropLinksAroundText(page: WeighedPage, container: number): void {
  const { tree, text, prose, worth } = page;
  const { names } = tree;
  if (prose[container]! < worth[container]! * TEXT_SHARE) return;

  const pending = [container];
  for (let parent; (parent = pending.pop()) !== undefined;) {
    const children = childrenOf(tree, parent).filter((child) => text[child]);
    const isText = children.some((child) => names[child] === "p" && prose[child]);
    if (isText || isChapter(tree, parent) || PARTS_OF_TEXT.has(names[parent]!)) continue;
    for (const child of children) {
      const canGo = BOXES.has(names[child]!) && !isChapter(tree, child);
      if (canGo && (page.isMostlyLinks(child) || isTeasers(page, child, container)))
        page.drop(child);
      else pending.push(child);
    }
  }
}

function isTeasers(page: WeighedPage, box: number, container: number): boolean {
  const { tree, text } = page;
  if (text[box]! > text[container]! * TEASER_SHARE) return false;
  const cards = childrenOf(tree, box).filter((child) => text[child]);
  return cards.length >= TEASER_COUNT && cards.every((card) => isTeaser(page, card));
}

function isTeaser(page: WeighedPage, card: number): boolean {
  const { tree, text, linked } = page;
  if (text[card]! > TEASER_LENGTH) return false;
  for (let node = card; node < tree.ends[card]!; node++) {
    if (!HEADINGS.has(tree.names[node]!) || !text[node]) continue;
    return linked[node] === text[node] || page.isMostlyLinks(card);
  }
  return false;
}
