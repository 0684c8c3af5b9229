import { dataTable } from "../../markdown/table.js";
import { HEADINGS } from "../../markup/layout.js";
import { childrenOf, isElement } from "../../markup/tree.js";
import type { WeighedPage } from "./weighed-page.js";

/** A `<main>` with less of the page than these has been put around the wrong thing. */
const LANDMARK_SHARE = 0.2;
const LANDMARK_SHARE_WITH_TITLE = 0.05;
// A child takes its parent's place if it has this share of the parent's worth.
const STEP_SHARE = 0.9;
const STEP_SHARE_WITH_TITLE = 0.65;
/** Many small steps must not add up to the loss of most of the page. */
const LEAST_SHARE = 0.4;

/** Parts of a text, however long they are, and never the box around it. */
const TEXT_BLOCKS = new Set([...HEADINGS, ..."p pre blockquote ul ol dl figure a".split(" ")]);

const BARE_BOXES = new Set(["div", "tr", "td"]);

/** Goes down from the landmark or the body, for as long as one child holds nearly everything. */
export function findContainer(page: WeighedPage, landmark: number | undefined): number {
  const { tree, worth, titles } = page;
  let container = isBelieved(page, landmark) ? landmark : Math.max(0, tree.names.indexOf("body"));
  const least = worth[container]! * LEAST_SHARE;
  for (;;) {
    const children = childrenOf(tree, container);
    const child = page.heaviestOf(children);
    if (child === undefined || !isBox(page, child)) return container;
    const share = titles[child] ? STEP_SHARE_WITH_TITLE : STEP_SHARE;
    if (worth[child]! < Math.max(least, worth[container]! * share)) return container;
    if (hasCompany(page, child, children)) return container;
    container = child;
  }
}

function isBelieved({ prose, worth, titles }: WeighedPage, landmark?: number): landmark is number {
  if (landmark === undefined) return false;
  const isLarge = [prose, worth].some(
    (figures) => figures[landmark]! > figures[0]! * LANDMARK_SHARE,
  );
  return (
    isLarge || (titles[landmark]! > 0 && worth[landmark]! > worth[0]! * LANDMARK_SHARE_WITH_TITLE)
  );
}

function isBox({ tree }: WeighedPage, node: number): boolean {
  const name = tree.names[node]!;
  return (
    isElement(tree, node) && !TEXT_BLOCKS.has(name) && !(name === "table" && dataTable(tree, node))
  );
}

/** A short part beside a long one may be content too: an introduction, a last section, a reply. */
function hasCompany(page: WeighedPage, long: number, siblings: number[]): boolean {
  const { tree, text, prose, titles } = page;
  const [longName, classes] = [tree.names[long]!, tree.attribute(long, "class")];
  // Bare boxes are alike only by chance.
  const canHaveTwins = classes !== undefined || !BARE_BOXES.has(longName);
  return siblings.some((short) => {
    const name = tree.names[short]!;
    if (short === long || !text[short]) return false;
    if (name === longName) return canHaveTwins && tree.attribute(short, "class") === classes;
    const isText = name === "p" ? prose[short]! > 0 : name === "pre" || /^h[2-6]$/.test(name);
    return isText && !titles[long];
  });
}
