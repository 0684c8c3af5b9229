import { mainContent } from "../content/main/main-content.js";
import { type MicrodataItem, microdataOf } from "../content/microdata.js";
import { MarkdownWriter } from "../markdown/markdown-writer.js";
import { detached } from "../markup/detached.js";
import { type DocumentSource, parseTree, type Resolve } from "../markup/document.js";
import { controlsOfForm, formOfNodes } from "../markup/form-owners.js";
import { parseHtmlFragment } from "../markup/parse-html.js";
import { collapseSpace, readableText } from "../markup/readable-text.js";
import { serialize } from "../markup/serialize.js";
import { childrenOf, isElement, type Tree } from "../markup/tree.js";
import { compiledCss, selectCss } from "./css/select.js";
import type { Match } from "./match.js";
import { compilePattern, extract } from "./patterns.js";
import { partToRead, type ReadOptions } from "./without.js";
import type { XpathOptions } from "./xpath/run.js";
import { selectXpath } from "./xpath/select.js";

// These are set in Selector's static block, where its private members are in reach.
let createSelector: (tree: Tree, match: Match, resolve: Resolve) => Selector;
let markdownOf: (selectors: readonly Selector[], options: ReadOptions) => string;

/**
 * The strings that a query finds, without a Selector for each: a text or a value as it is, and for
 * an element the first of some attributes that it has. They may keep the page in memory.
 */
export let cssValues: (selector: Selector, query: string, attributes: string[]) => string[];
/** One attribute, without reading the others. The string may keep the page in memory. */
export let attributeOf: (selector: Selector, name: string) => string | undefined;
/** The form of the first of these, all of one page, that is or is in a form or a form's control. */
export let formOf: (selectors: readonly Selector[]) => Selector | undefined;
/** The inputs, buttons, selects and textareas that a browser gives to a form, in the page's order. */
export let formControls: (form: Selector) => SelectorList;
/** The main content of the page that a selector is from, in a tree of its own. */
export let mainOf: (page: Selector) => Selector;
/** The outermost microdata items of the page that a selector is from. */
export let microdataIn: (page: Selector) => MicrodataItem[];

const AS_WRITTEN: Resolve = (href) => href;

/** As in Scrapy, a document's selector stands for its outermost element, if it has just one. */
export function parseDocument(source: DocumentSource, resolve = AS_WRITTEN): Selector {
  const tree = parseTree(source);
  const outermost = childrenOf(tree, 0).filter((node) => isElement(tree, node));
  return createSelector(tree, outermost.length === 1 ? outermost[0]! : 0, resolve);
}

/** A fragment's selector stands for all of it, however many elements and texts that is. */
export function parseFragment(markup: string, resolve = AS_WRITTEN): Selector {
  return createSelector(parseHtmlFragment(markup), 0, resolve);
}

/** One part of a page: an element, a text, or the value of an attribute. */
export class Selector {
  readonly #tree: Tree;
  readonly #match: Match;
  readonly #resolve: Resolve;

  static {
    createSelector = (tree, match, resolve) => new Selector(tree, match, resolve);
    attributeOf = (selector, name) => {
      const element = selector.#element;
      return element === undefined ? undefined : selector.#tree.attribute(element, name);
    };
    formOf = (selectors) => {
      if (!selectors[0]) return undefined;
      const tree = selectors[0].#tree;
      const form = formOfNodes(
        tree,
        selectors.flatMap((each) => each.#element ?? []),
      );
      return form === undefined ? undefined : new Selector(tree, form, selectors[0].#resolve);
    };
    formControls = (form) => form.#listOf(controlsOfForm(form.#tree, form.#element!));
    cssValues = (selector, query, attributes) =>
      selector
        .#css(query)
        .map((match) =>
          typeof match === "string" ? match : firstAttribute(selector.#tree, match, attributes),
        )
        .filter((value) => value !== undefined);
    mainOf = (page) => {
      const main = mainContent(page.#tree);
      return new Selector(main, main.top, page.#resolve);
    };
    microdataIn = (page) => microdataOf(page.#tree, page.#resolve);
    markdownOf = (selectors, options) => {
      const writer = new MarkdownWriter();
      for (const selector of selectors) {
        const part = partToRead(selector.#tree, selector.#match, options);
        if (typeof part?.match === "string") writer.addText(part.match);
        else if (part) writer.addNode(part.tree, part.match, selector.#resolve);
      }
      return detached(writer.toString());
    };
  }

  private constructor(tree: Tree, match: Match, resolve: Resolve) {
    this.#tree = tree;
    this.#match = match;
    this.#resolve = resolve;
  }

  /** The element's name, such as `"a"`, or `undefined` if this is not an element. */
  get tagName(): string | undefined {
    const element = this.#element;
    return element === undefined ? undefined : detached(this.#tree.names[element]!);
  }

  /** The element's attributes by name. Anything else has none. */
  get attrib(): Record<string, string> {
    const element = this.#element;
    const attributes = element === undefined ? [] : this.#tree.attributes(element);
    return Object.fromEntries(attributes.map(({ name, value }) => [name, detached(value)]));
  }

  /** Selects from this element and those inside it. The query may end in `::text` or `::attr(name)`. */
  css(query: string): SelectorList {
    return this.#listOf(this.#css(query));
  }

  /** Selects by XPath 1.0. A path that starts with `/` searches the whole page, so write `.//a`. */
  xpath(query: string, options?: XpathOptions): SelectorList {
    return this.#listOf(selectXpath(this.#tree, this.#match, query, options));
  }

  /** The markup of an element, or else the text or value itself. */
  get(): string {
    return valueOf(this.#tree, this.#match);
  }

  /** `get()`, in an array. */
  getAll(): string[] {
    return [this.get()];
  }

  /** The text that a reader sees: no scripts or styles, single spaces, and a line for each block. */
  text(options: ReadOptions = {}): string {
    const part = partToRead(this.#tree, this.#match, options);
    if (!part) return "";
    const { tree, match } = part;
    return detached(typeof match === "string" ? collapseSpace(match) : readableText(tree, match));
  }

  /** What a reader sees, as GitHub-flavoured Markdown with absolute links and no raw HTML. */
  markdown(options: ReadOptions = {}): string {
    return markdownOf([this], options);
  }

  /** The matches of a pattern in `get()`, or their groups if it has any. */
  re(pattern: string | RegExp): string[] {
    return extract(compilePattern(pattern), this.get()).map(detached);
  }

  /** The first result of `re()`, or the default. */
  reFirst(pattern: string | RegExp): string | undefined;
  reFirst<Default>(pattern: string | RegExp, defaultValue: Default): string | Default;
  reFirst(pattern: string | RegExp, defaultValue?: unknown): unknown {
    return this.re(pattern)[0] ?? defaultValue;
  }

  /** The same as `get()`. */
  toString(): string {
    return this.get();
  }

  /** An item that holds a selector, through a forgotten `get()`, still gets its value written. */
  toJSON(): string {
    return this.get();
  }

  [Symbol.for("nodejs.util.inspect.custom")](): string {
    const value = this.get();
    return `Selector ${JSON.stringify(value.length > 60 ? `${value.slice(0, 60)}…` : value)}`;
  }

  get #element(): number | undefined {
    const match = this.#match;
    return typeof match === "number" && isElement(this.#tree, match) ? match : undefined;
  }

  #css(query: string): Match[] {
    const paths = compiledCss(query, this.#tree.xml);
    return typeof this.#match === "string" ? [] : selectCss(this.#tree, this.#match, paths);
  }

  #listOf(matches: Match[]): SelectorList {
    const list = new SelectorList();
    for (const match of matches) list.push(new Selector(this.#tree, match, this.#resolve));
    return list;
  }
}

/** The results of a query: an array of selectors, which can be queried further as one. */
export class SelectorList extends Array<Selector> {
  // `map` and `flatMap` give plain arrays, since what they hold need not be selectors.
  static override get [Symbol.species](): ArrayConstructor {
    return Array;
  }

  /** The attributes of the first element. */
  get attrib(): Record<string, string> {
    return this[0]?.attrib ?? {};
  }

  /** Selects by CSS from each result in turn. */
  css(query: string): SelectorList {
    return listOf(this.flatMap((selector) => selector.css(query)));
  }

  /** Selects by XPath 1.0 from each result in turn. */
  xpath(query: string, options?: XpathOptions): SelectorList {
    return listOf(this.flatMap((selector) => selector.xpath(query, options)));
  }

  /** The first result, or the default if there is none. */
  get(): string | undefined;
  get<Default>(defaultValue: Default): string | Default;
  get(defaultValue?: unknown): unknown {
    return this[0]?.get() ?? defaultValue;
  }

  /** The markup, text or value of every result. */
  getAll(): string[] {
    return this.map((selector) => selector.get());
  }

  /** The readable text of all the results, each on its own lines. */
  text(options?: ReadOptions): string {
    return this.map((selector) => selector.text(options))
      .filter(Boolean)
      .join("\n");
  }

  /** All the results, as one Markdown document. */
  markdown(options: ReadOptions = {}): string {
    return markdownOf(this, options);
  }

  /** The matches of a pattern in every result, or their groups if it has any. */
  re(pattern: string | RegExp): string[] {
    return this.flatMap((selector) => selector.re(pattern));
  }

  /** The first result of `re()`, or the default. */
  reFirst(pattern: string | RegExp): string | undefined;
  reFirst<Default>(pattern: string | RegExp, defaultValue: Default): string | Default;
  reFirst(pattern: string | RegExp, defaultValue?: unknown): unknown {
    for (const selector of this) {
      const first = selector.reFirst(pattern);
      if (first !== undefined) return first;
    }
    return defaultValue;
  }

  /** As for an array, but what it gives can be queried further. */
  override slice(start?: number, end?: number): SelectorList {
    return listOf(super.slice(start, end));
  }

  /** As for an array, but what it gives can be queried further. */
  override filter(
    keep: (selector: Selector, index: number, list: Selector[]) => unknown,
  ): SelectorList {
    return listOf(super.filter(keep));
  }
}

function listOf(selectors: Selector[]): SelectorList {
  const list = new SelectorList();
  for (const selector of selectors) list.push(selector);
  return list;
}

function firstAttribute(tree: Tree, element: number, attributes: string[]): string | undefined {
  let value: string | undefined;
  for (const name of attributes) value ??= tree.attribute(element, name);
  return value;
}

function valueOf(tree: Tree, match: Match): string {
  return detached(typeof match === "string" ? match : serialize(tree, match));
}
