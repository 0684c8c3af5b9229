import { dataTable } from "../../markdown/table.js";
import { CELLS, HEADINGS } from "../../markup/layout.js";
import { childrenOf, isElement } from "../../markup/tree.js";
import type { WeighedPage } from "./weighed-page.js";

/** A `<main>` with less of the page than this has been put around the wrong thing. */
const LANDMARK_SHARE = 0.2;
// A child takes its parent's place if it has this share of the parent's worth.
const STEP_SHARE = 0.9;
const STEP_SHARE_WITH_TITLE = 0.65;
/** Many small steps must not add up to the loss of most of the page. */
const LEAST_SHARE = 0.4;

/** Parts of a text, however long they are, and never the box around it. */
const TEXT_BLOCKS = new Set([...HEADINGS, ..."p pre blockquote ul ol dl figure a".split(" ")]);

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
    if (children.some((other) => other !== child && belongsWith(page, child, other)))
      return container;
    container = child;
  }
}

function isBelieved({ prose, worth }: WeighedPage, landmark?: number): landmark is number {
  if (landmark === undefined) return false;
  return [prose, worth].some((figures) => figures[landmark]! > figures[0]! * LANDMARK_SHARE);
}

function isBox({ tree }: WeighedPage, node: number): boolean {
  const name = tree.names[node]!;
  return (
    isElement(tree, node) && !TEXT_BLOCKS.has(name) && !(name === "table" && dataTable(tree, node))
  );
}

/** A short part beside a long one may be content too: an introduction, a last section, a reply. */
function belongsWith(page: WeighedPage, long: number, short: number): boolean {
  const { tree, text, prose, titles } = page;
  const name = tree.names[short]!;
  if (!text[short]) return false;
  if (name !== tree.names[long]) {
    const isText = name === "p" ? prose[short]! > 0 : name === "pre" || /^h[2-6]$/.test(name);
    return isText && !titles[long];
  }
  const classes = tree.attribute(short, "class");
  if (classes !== tree.attribute(long, "class")) return false;
  // Bare boxes are alike only by chance.
  return classes !== undefined || !(name === "div" || name === "tr" || CELLS.has(name));
}
