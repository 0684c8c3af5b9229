import { CONTROL_NAMES } from "../form-ties.js";
import { interned } from "../interned.js";
import { parse5 } from "../parse5.js";
import { Kind } from "../tree.js";

// The sets of elements that the standard's rules speak of, as bits.
export const SPECIAL = 1 << 0;
/** Ends the search for an element "in scope". */
export const SCOPE = 1 << 1;
export const BUTTON_SCOPE = 1 << 2;
export const LIST_SCOPE = 1 << 3;
export const HEADING = 1 << 4;
export const DEFINITION = 1 << 5;
export const IMPLIED_END = 1 << 6;
/** In the standard's "special" set, yet an `<li>` inside it still closes an `<li>` outside. */
export const LOOSE_BLOCK = 1 << 7;
/** A part of a table whose stray content is moved before the table ("foster parenting"). */
export const FOSTERS = 1 << 8;
export const TABLE_SECTION = 1 << 9;
export const CELL = 1 << 10;
/** Any of the elements that only a table may hold. */
export const TABLE_PART = 1 << 11;
/** An SVG or MathML element that holds HTML. */
export const INTEGRATION_POINT = 1 << 12;
export const LEAVES_FOREIGN = 1 << 13;
export const CONTROL = 1 << 14;

// Void and raw text elements are never open when a set is consulted, so SPECIAL leaves them out.
const SETS: [number, string][] = [
  [
    SPECIAL,
    `address applet article aside blockquote body button caption center colgroup dd details dir div
    dl dt fieldset figcaption figure footer form h1 h2 h3 h4 h5 h6 head header hgroup html li listing
    main marquee menu nav noscript object ol p pre section select summary table tbody td template
    tfoot th thead tr ul`,
  ],
  [SCOPE, "applet caption html marquee object table td template th"],
  [BUTTON_SCOPE, "button"],
  [LIST_SCOPE, "ol ul"],
  [HEADING, "h1 h2 h3 h4 h5 h6"],
  [DEFINITION, "dd dt"],
  [IMPLIED_END, "dd dt li optgroup option p rb rp rt rtc"],
  [LOOSE_BLOCK, "address div p"],
  [FOSTERS, "table tbody tfoot thead tr"],
  [TABLE_SECTION, "tbody tfoot thead"],
  [CELL, "td th"],
  [CONTROL, CONTROL_NAMES.join(" ")],
  [TABLE_PART, "caption col colgroup tbody td tfoot th thead tr"],
  [
    LEAVES_FOREIGN,
    `b big blockquote body br center code dd div dl dt em embed h1 h2 h3 h4 h5 h6 head hr i img li
    listing menu meta nobr ol p pre ruby s small span strong strike sub sup table tt u ul var`,
  ],
];

/** The tags that the body treats alike, by the name of their rule. */
const RULES = {
  // These have no rule of their own, and are listed only to be recognised without decoding.
  ordinary: `abbr audio bdi canvas circle cite defs del g ins kbd label legend line map mark path
    picture polygon polyline q rect ruby span stop sub sup symbol time use var video`,
  block: `address article aside blockquote center details dialog dir div dl fieldset figcaption
    figure footer header hgroup main menu nav ol search section summary ul`,
  formatting: "a b big code em font i nobr s small strike strong tt u",
  paragraph: "p",
  item: "li dd dt",
  heading: "h1 h2 h3 h4 h5 h6",
  void: "area br embed image img input keygen wbr",
  parameter: "param source track",
  metadata: "base basefont bgsound link meta noframes script style template title",
  rawText: "iframe noembed textarea xmp",
  preformatted: "listing pre",
  object: "applet marquee object",
  option: "optgroup option",
  annotation: "rb rp rt rtc",
  foreign: "math svg",
  outer: "body html",
  ignored: "caption col colgroup frame head tbody td tfoot th thead tr",
  unmodelled: "frameset plaintext",
  button: "button",
  form: "form",
  hr: "hr",
  noscript: "noscript",
  select: "select",
  table: "table",
};

/** What a node is. There is one object for each name and namespace, so `===` compares them. */
export class Tag {
  readonly kind: number;
  readonly name: string;
  readonly rule: keyof typeof RULES;
  sets = 0;
  /** Among the tags of the last page that had it. */
  place = 0;
  #inSvg: Tag | undefined;
  #inMath: Tag | undefined;

  constructor(kind: number, name = "", rule: keyof typeof RULES = "ordinary") {
    this.kind = kind;
    this.name = interned(name);
    this.rule = rule;
  }

  is(sets: number): boolean {
    return (this.sets & sets) !== 0;
  }

  /** The element that this tag makes inside SVG or MathML. */
  inNamespace(kind: number): Tag {
    if (kind === Kind.mathElement) {
      return (this.#inMath ??= foreignTag(kind, this.name, /^(mi|mo|mn|ms|mtext)$/));
    }
    return (this.#inSvg ??= foreignTag(
      kind,
      parse5().foreignContent.SVG_TAG_NAMES_ADJUSTMENT_MAP.get(this.name) ?? this.name,
      /^(foreignObject|desc|title)$/,
    ));
  }
}

function foreignTag(kind: number, name: string, integrationPoints: RegExp): Tag {
  const tag = new Tag(kind, name);
  if (integrationPoints.test(name)) tag.sets = SPECIAL | SCOPE | INTEGRATION_POINT;
  if (kind === Kind.mathElement && name === "annotation-xml") tag.sets = SPECIAL | SCOPE;
  return tag;
}

export const ROOT = new Tag(Kind.root);
export const COMMENT = new Tag(Kind.comment);
export const TEXT = new Tag(Kind.text);
/** Text in which `&` means itself. */
export const RAW_TEXT = new Tag(Kind.text);

const known = new Map<string, Tag>();
for (const [rule, names] of Object.entries(RULES)) {
  for (const name of names.split(/\s+/)) {
    known.set(name, new Tag(Kind.element, name, rule as keyof typeof RULES));
  }
}
for (const [set, names] of SETS)
  for (const name of names.split(/\s+/)) known.get(name)!.sets |= set;

const NAMED = [
  ...["a", "body", "br", "caption", "col", "colgroup", "font", "form", "head", "hr"],
  ...["html", "image", "img", "input", "keygen", "li", "nobr", "noframes", "noscript"],
  ...["optgroup", "option", "p", "rp", "rt", "rtc", "ruby", "script", "select", "style", "svg"],
  ...["table", "tbody", "template", "textarea", "title", "tr", "xmp"],
] as const;

/** The tags that some rule mentions by name. */
export const Tags = Object.fromEntries(NAMED.map((name) => [name, known.get(name)])) as Record<
  (typeof NAMED)[number],
  Tag
>;

// A trie of the known names: from a state, each byte leads to the next. State 0 is "not known".
const LETTERS = "abcdefghijklmnopqrstuvwxyz123456";
const WIDTH = LETTERS.length + 1;
const columns = new Uint8Array(256);
for (const [at, letter] of LETTERS.split("").entries()) {
  columns[letter.charCodeAt(0)] = columns[letter.toUpperCase().charCodeAt(0)] = at + 1;
}
const tagAtState: (Tag | undefined)[] = [undefined, undefined];
const nextState = new Uint16Array(WIDTH * [...known.keys()].join("").length);
for (const [name, tag] of known) {
  let state = 1;
  for (const byte of Buffer.from(name)) {
    state = nextState[state * WIDTH + columns[byte]!] ||= tagAtState.push(undefined) - 1;
  }
  tagAtState[state] = tag;
}

export function knownTag(bytes: Uint8Array, start: number, end: number): Tag | undefined {
  let state = 1;
  for (let at = start; at < end; at++) state = nextState[state * WIDTH + columns[bytes[at]!]!]!;
  return tagAtState[state];
}
