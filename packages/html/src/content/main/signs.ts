// What a page's own markup says about an element: its tag, its role, and the words in its names.

import { dataTable } from "../../markdown/table.js";
import { BLOCKS, CELLS, HEADINGS, isUnseen } from "../../markup/layout.js";
import { Kind, textContent, type Tree } from "../../markup/tree.js";
import type { WeighedPage } from "./weighed-page.js";

const words = (list: string): Set<string> => new Set(list.split(/\s+/));

const SURE_TAGS = words("nav footer dialog search");
const SURE_ROLES = words(`navigation banner contentinfo complementary search dialog alertdialog menu
  menubar toolbar tooltip`);
/** These are sure only outside any section: an article may be about cookies. */
const SURE_WORDS = words("footer cookie consent gdpr onetrust cookiebot");

const SECTIONS = words("main article section");
const LIKELY_TAGS = words("aside button label menu form noscript");
const LIKELY_WORDS = words(`nav navbar navigation menu megamenu breadcrumb breadcrumbs pagination
  pager toc skip masthead topbar toolbar sidebar cookies modal popup drawer dropdown tooltip
  newsletter subscribe signup login cart minicart filter filters facets feedback share sharing social
  related recommended recommendations popular trending promo cta ad ads advert advertisement sponsored
  comment comments respond disqus reviews author byline bio meta tags signature btn button copyright
  disclaimer`);
/** Some builders call every part of a page this, so it counts only if no other word does. */
const VAGUE_WORD = "widget";

/** Classes that tell of a state, a style or a subject, such as `has-sidebar` and `tag-cookie`. */
const NOT_A_NAME = /(?<!\S)(?:(?:has|with|no|is|js|tag|category|topic)-|[^\s:[]*[:[])\S*/g;
const FOR_SCREEN_READERS = /(?<!\S)(?:sr-only|visually-?hidden|screen-?reader(?:-text)?)(?!\S)/;
const ICON = /icon|symbol/;
const INVISIBLE = /visibility: *hidden/;
/** Content that is hidden only until it is asked for. */
const FOLDED = /tab-?(?:pane|content)|accordion|collaps|^region/i;
/** React sends the late parts of a page hidden, with such an id, and a script shows them. */
const STREAMED = /^S:/;
const NOTE = /note|\btip|warning|caution|danger|admonition|callout|quote/i;
const LINE_NUMBERS = /line-?n(?:o|um)|gutter(?!s)/i;
const PERMALINK = /^\s*[#¶§🔗⚓↩\u200b]\ufe0e?\s*$/u;
/** Text as short as this, such as `|`, stands between things and is no sentence around them. */
const SEPARATOR_LENGTH = 3;

export interface Signs {
  /** The elements that claim to be the main content. */
  landmarks: number[];
  /** Furniture by its own account. */
  sure: number[];
  /** Furniture on most pages, by the sign that says so. */
  likely: Map<string, number[]>;
  /** Marks that mean nothing in a text: a heading's `¶`, line numbers, a button on some code. */
  trinkets: number[];
}

export function readSigns(page: WeighedPage): Signs {
  const { tree, prose, titles } = page;
  const signs: Signs = { landmarks: [], sure: [], likely: new Map(), trinkets: [] };
  const wordIn = remembered(furnitureWord);
  // Where the verbatim element that we are in ends, and the article or section.
  let [verbatimEnd, sectionEnd] = [0, 0];

  /** The list in which an element belongs, if any. */
  function listFor(node: number, name: string): number[] | undefined {
    const classes = tree.attribute(node, "class") ?? "";
    const role = tree.attribute(node, "role") ?? "";
    const isLandmark = name === "main" || role === "main";
    const [inVerbatim, inSection] = [node < verbatimEnd, node < sectionEnd];
    if (!inVerbatim && isVerbatim(page, node, `${role} ${classes}`)) verbatimEnd = tree.ends[node]!;
    if (!inSection && (isLandmark || SECTIONS.has(name))) sectionEnd = tree.ends[node]!;

    if (isLandmark) return signs.landmarks;
    if (isTrinket(page, node, classes) || (inVerbatim && name === "button")) return signs.trinkets;
    if (isHidden(tree, node, classes)) return likely("hidden");
    if (node < verbatimEnd || isPartOfText(page, node)) return undefined;
    if (SURE_TAGS.has(name) || SURE_ROLES.has(role)) return signs.sure;

    const word = wordIn(classes) ?? wordIn(idThatNames(tree, node, classes));
    if (word) return SURE_WORDS.has(word) && !inSection ? signs.sure : likely(word);
    return LIKELY_TAGS.has(name) || (name === "header" && !inSection) ? likely(name) : undefined;
  }

  function likely(sign: string): number[] {
    if (!signs.likely.has(sign)) signs.likely.set(sign, []);
    return signs.likely.get(sign)!;
  }

  for (let node = 1; node < tree.names.length; node++) {
    const name = tree.names[node]!;
    if (tree.kinds[node] !== Kind.element || page.isDropped(node)) continue;
    const list = name === "html" || name === "body" ? undefined : listFor(node, name);
    list?.push(node);
    // Menus have a good part of a page's elements, and no sign inside one matters.
    if (list === signs.sure && !prose[node] && !titles[node]) node = tree.ends[node]! - 1;
  }
  return signs;
}

/** In code, a table of data or a note on the text, a class such as `comment` describes content. */
function isVerbatim({ tree, prose }: WeighedPage, element: number, names: string): boolean {
  switch (tree.names[element]) {
    case "pre":
    case "code":
      return true;
    case "table":
      return dataTable(tree, element) !== undefined && !furnitureWord(names);
    case "aside":
      if (NOTE.test(names)) return true;
      // In a chapter, a sidebar is a box of text.
      if ((furnitureWord(names) ?? "sidebar") !== "sidebar") return false;
      return isChapter(tree, tree.parents[element]!) && prose[element]! > 0;
    default:
      return false;
  }
}

function furnitureWord(names: string): string | undefined {
  const spaced = names.replace(NOT_A_NAME, "").replace(/(?<=[a-z])(?=[A-Z])/g, " ");
  const found = spaced.toLowerCase().split(/[^a-z\d]+/);
  const word =
    found.find((each) => SURE_WORDS.has(each)) ??
    found.find((each) => LIKELY_WORDS.has(each)) ??
    found.find((each) => each === VAGUE_WORD);
  return word === "comments" ? "comment" : word;
}

/** A `<section>` with no class is a part of a document, such as a manual, and not of a layout. */
export function isChapter(tree: Tree, node: number): boolean {
  return tree.names[node] === "section" && !tree.hasAttribute(node, "class");
}

/** The id of a section is made from its heading, and tells what it is about, not what it is. */
function idThatNames(tree: Tree, element: number, classes: string): string {
  const name = tree.names[element]!;
  if (!/^(?:div|section|ul|ol|table|td)$/.test(name)) return "";
  const id = tree.attribute(element, "id") ?? "";
  const isSection = isChapter(tree, element) || /^(?:\w*sect\d|section)\b/.test(classes);
  const isPhrase = id.split("-").length > 3;
  return isSection || isPhrase ? "" : id;
}

function isHidden(tree: Tree, element: number, classes: string): boolean {
  const attribute = (name: string): string => tree.attribute(element, name) ?? "";
  const isIcon = ICON.test(classes) && attribute("aria-hidden") === "true";
  if (isIcon || FOR_SCREEN_READERS.test(classes)) return true;
  if (!isUnseen(tree, element) && !INVISIBLE.test(attribute("style"))) return false;
  return !FOLDED.test(`${attribute("role")} ${classes}`) && !STREAMED.test(attribute("id"));
}

/** A heading, words in one or in a sentence, or the source of a quote. */
function isPartOfText({ tree, own }: WeighedPage, element: number): boolean {
  const [name, parent] = [tree.names[element]!, tree.parents[element]!];
  if (HEADINGS.has(name)) return true;
  if (name === "footer") return tree.names[parent] === "blockquote";
  if (BLOCKS.has(name) || CELLS.has(name)) return false;
  return own[parent]! > SEPARATOR_LENGTH || HEADINGS.has(tree.names[parent]!);
}

function isTrinket({ tree, text }: WeighedPage, element: number, classes: string): boolean {
  const name = tree.names[element];
  const isSmall = tree.ends[element]! - element < 10;
  if (isSmall && name === "a" && text[element]! <= SEPARATOR_LENGTH) {
    const staysOnPage = tree.attribute(element, "href")?.startsWith("#");
    if (staysOnPage && PERMALINK.test(textContent(tree, element))) return true;
  }
  return (isSmall || name === "td") && LINE_NUMBERS.test(classes) && isOnlyDigits(tree, element);
}

function isOnlyDigits(tree: Tree, element: number): boolean {
  for (let node = element + 1; node < tree.ends[element]!; node++) {
    if (tree.names[node] === "img" || tree.names[node] === "table") return false;
    if (tree.kinds[node] === Kind.text && /[^\d\s]/.test(tree.data(node))) return false;
  }
  return true;
}

/** A page uses the same few classes thousands of times. */
function remembered<Value>(compute: (key: string) => Value): (key: string) => Value {
  const known = new Map<string, Value>();
  return (key) => (known.has(key) ? known : known.set(key, compute(key))).get(key)!;
}
