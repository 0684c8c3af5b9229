// What a page's own markup says about an element: its tag, its role, and the words in its names.

import { dataTable } from "../../markdown/table.js";
import { BLOCKS, CELLS, HEADINGS, isUnseen } from "../../markup/layout.js";
import { Kind, textContent, type Tree } from "../../markup/tree.js";
import type { WeighedPage } from "./weighed-page.js";

const words = (list: string): Set<string> => new Set(list.split(/\s+/));

const SURE_TAGS = words("nav footer dialog search");
const SURE_ROLES = words(`navigation banner contentinfo complementary search dialog alertdialog menu
  menubar toolbar tooltip`);
/** Outside any section, these name a banner that asks for consent. */
const CONSENT_WORDS = words("cookie consent gdpr onetrust cookiebot");

const SECTIONS = words("main article section");
const ICONS = words("i span");
const LIKELY_TAGS = words("aside button label menu form noscript");
const LIKELY_WORDS = words(`nav navbar navigation menu megamenu breadcrumb breadcrumbs pagination
  pager toc skip masthead topbar toolbar sidebar footer cookies modal popup drawer dropdown tooltip
  newsletter subscribe signup login cart minicart filter filters facets feedback share sharing social
  related recommended recommendations popular trending promo cta ad ads advert advertisement sponsored
  comment comments respond disqus reviews author byline bio meta tags signature btn button copyright
  disclaimer`);
/** Some builders call every part of a page this, so it counts only if no other word does. */
const VAGUE_WORD = "widget";

/** Classes that tell of a state, a style or a subject, such as `has-sidebar` and `tag-cookie`. */
const NOT_A_NAME = /(?<!\S)(?:(?:has|with|no|is|js|tag|category|topic)-|[^\s:[]*[:[])\S*/g;
const FOR_SCREEN_READERS = /(?<!\S)(?:sr-only|visually-?hidden|screen-?reader(?:-text)?)(?!\S)/;
const HIDING_STYLE = /display: *none|visibility: *hidden/;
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
  const { tree } = page;
  const signs: Signs = { landmarks: [], sure: [], likely: new Map(), trinkets: [] };
  const wordIn = remembered(furnitureWord);
  // Where the code or table of data that we are in ends, and the article or section.
  let [verbatimEnd, sectionEnd] = [0, 0];
  for (let node = 1; node < tree.names.length; node++) {
    const name = tree.names[node]!;
    if (tree.kinds[node] !== Kind.element || page.isDropped(node)) continue;
    if (name === "html" || name === "body") continue;
    const classes = tree.attribute(node, "class") ?? "";
    const role = tree.attribute(node, "role") ?? "";
    const [inVerbatim, inSection] = [node < verbatimEnd, node < sectionEnd];
    const isLandmark = name === "main" || role === "main";
    if (!inVerbatim && isVerbatim(tree, node)) verbatimEnd = tree.ends[node]!;
    if (!inSection && (isLandmark || SECTIONS.has(name))) sectionEnd = tree.ends[node]!;

    if (isLandmark) signs.landmarks.push(node);
    else if (isTrinket(page, node, classes) || (inVerbatim && name === "button"))
      signs.trinkets.push(node);
    else if (isHidden(tree, node, classes)) add(signs.likely, "hidden", node);
    else if (inVerbatim || isPartOfText(page, node, `${role} ${classes}`)) continue;
    else if (SURE_TAGS.has(name) || SURE_ROLES.has(role)) signs.sure.push(node);
    else {
      const word = wordIn(classes) ?? wordIn(idThatNames(tree, node, classes));
      if (word && CONSENT_WORDS.has(word) && !inSection) signs.sure.push(node);
      else if (word) add(signs.likely, word, node);
      else if (LIKELY_TAGS.has(name) || (name === "header" && !inSection))
        add(signs.likely, name, node);
    }
  }
  return signs;
}

/** In code and in tables of data, a class such as `comment` or `author` describes content. */
function isVerbatim(tree: Tree, element: number): boolean {
  const name = tree.names[element];
  return name === "pre" || name === "code" || (name === "table" && !!dataTable(tree, element));
}

function furnitureWord(names: string): string | undefined {
  const spaced = names.replace(NOT_A_NAME, "").replace(/(?<=[a-z])(?=[A-Z])/g, " ");
  const found = spaced.toLowerCase().split(/[^a-z\d]+/);
  const word =
    found.find((each) => CONSENT_WORDS.has(each)) ??
    found.find((each) => LIKELY_WORDS.has(each)) ??
    found.find((each) => each === VAGUE_WORD);
  return word === "comments" ? "comment" : word;
}

/** The id of a section is made from its heading, and tells what it is about, not what it is. */
function idThatNames(tree: Tree, element: number, classes: string): string {
  const name = tree.names[element]!;
  if (!/^(?:div|section|ul|ol|table|td)$/.test(name)) return "";
  const id = tree.attribute(element, "id") ?? "";
  const isSection = name === "section" ? !classes : /^(?:\w*sect\d|section)\b/.test(classes);
  const isPhrase = id.split("-").length > 3;
  return isSection || isPhrase ? "" : id;
}

function isHidden(tree: Tree, element: number, classes: string): boolean {
  const attribute = (name: string): string => tree.attribute(element, name) ?? "";
  const isIcon = ICONS.has(tree.names[element]!) && attribute("aria-hidden") === "true";
  if (isIcon || FOR_SCREEN_READERS.test(classes)) return true;
  if (!isUnseen(tree, element) && !HIDING_STYLE.test(attribute("style"))) return false;
  return !FOLDED.test(`${attribute("role")} ${classes}`) && !STREAMED.test(attribute("id"));
}

/** A heading, words in a sentence, a note beside the text, or the source of a quote. */
function isPartOfText({ tree, own }: WeighedPage, element: number, names: string): boolean {
  const [name, parent] = [tree.names[element]!, tree.parents[element]!];
  if (HEADINGS.has(name)) return true;
  if (name === "aside") return NOTE.test(names);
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

function add(groups: Map<string, number[]>, sign: string, element: number): void {
  if (groups.has(sign)) groups.get(sign)!.push(element);
  else groups.set(sign, [element]);
}

/** A page uses the same few classes thousands of times. */
function remembered<Value>(compute: (key: string) => Value): (key: string) => Value {
  const known = new Map<string, Value>();
  return (key) => (known.has(key) ? known : known.set(key, compute(key))).get(key)!;
}
