// Microdata, by the HTML standard (§5.2), as objects in the shape of JSON-LD.

import { MarkupTooLargeError } from "../markup/depth-limit.js";
import { detached } from "../markup/detached.js";
import type { Resolve } from "../markup/document.js";
import { checkCount, MAX_OBJECT_NODES } from "../markup/node-limit.js";
import { following, isElement, Kind, type Tree } from "../markup/tree.js";

/** Every property is a list, even of one value. */
export type MicrodataItem = Record<string, unknown[]>;

const URL_ATTRIBUTES = new Map([
  ...["a", "area", "link"].map((name) => [name, "href"] as const),
  ..."audio embed iframe img source track video".split(" ").map((name) => [name, "src"] as const),
  ["object", "data"],
]);
const VALUE_ATTRIBUTES = new Map(
  Object.entries({ data: "value", meter: "value", meta: "content" }),
);

// Items that refer to each other can multiply a small page without end.
const SPARE_READS = 500_000;
const READS_PER_NODE = 20;
const MAX_CHARACTERS = 100_000_000;

export function microdataOf(tree: Tree, resolve: Resolve): MicrodataItem[] {
  return new MicrodataReader(tree, resolve).items();
}

/** An item that is being filled. */
interface Draft {
  element: number;
  item: MicrodataItem;
  /** The properties that it has yet to get, the next one last. */
  pending: { name: string; element: number }[];
}

class MicrodataReader {
  readonly #tree: Tree;
  readonly #resolve: Resolve;
  readonly #everRead = new Set<number>();
  #ids: Map<string, number> | undefined;
  #valueCount = 0;
  #readsLeft: number;
  #charactersLeft = MAX_CHARACTERS;

  constructor(tree: Tree, resolve: Resolve) {
    this.#tree = tree;
    this.#resolve = resolve;
    this.#readsLeft = SPARE_READS + READS_PER_NODE * tree.names.length;
  }

  items(): MicrodataItem[] {
    const scopes = this.#elementsWith("itemscope");
    const outermost = scopes.filter((scope) => !this.#tree.hasAttribute(scope, "itemprop"));
    const items = new Map(outermost.map((scope) => [scope, this.#item(scope)]));
    // The standard loses an item that claims to be a property, but is the property of nothing.
    for (const scope of scopes) if (!this.#everRead.has(scope)) items.set(scope, this.#item(scope));
    return scopes.map((scope) => items.get(scope)).filter((item) => item !== undefined);
  }

  /** By a loop, since items may be nested thousands deep. */
  #item(scope: number): MicrodataItem {
    const drafts = [this.#draft(scope)];
    const { item } = drafts[0]!;
    const unfinished = new Set([scope]);
    for (let draft; (draft = drafts.at(-1));) {
      const property = draft.pending.pop();
      if (!property) {
        unfinished.delete(drafts.pop()!.element);
      } else if (!this.#tree.hasAttribute(property.element, "itemscope")) {
        this.#add(draft.item, property.name, this.#value(property.element));
      } else if (!unfinished.has(property.element)) {
        unfinished.add(property.element);
        drafts.push(this.#draft(property.element));
        this.#add(draft.item, property.name, drafts.at(-1)!.item);
      }
    }
    return item;
  }

  #draft(scope: number): Draft {
    this.#everRead.add(scope);
    const item: MicrodataItem = Object.create(null);
    for (const type of this.#tokens(scope, "itemtype")) this.#add(item, "@type", type);
    const id = this.#tree.attribute(scope, "itemid")?.trim();
    if (id) this.#add(item, "@id", this.#resolve(id) ?? id);
    const pending = this.#properties(scope).flatMap((element) =>
      this.#tokens(element, "itemprop").map((name) => ({ name, element })),
    );
    return { element: scope, item, pending: pending.reverse() };
  }

  /** The properties inside an item and in what it refers to, but not those of other items. */
  #properties(scope: number): number[] {
    const tree = this.#tree;
    const found = new Set<number>();
    const search = (start: number, end: number): void => {
      for (let node = start; node < end;) {
        this.#spend(1, 0);
        const isTag = isElement(tree, node);
        if (isTag && tree.hasAttribute(node, "itemprop")) found.add(node);
        const isItem = isTag && tree.hasAttribute(node, "itemscope");
        node = isItem ? tree.ends[node]! : following(tree, node);
      }
    };
    search(following(tree, scope), tree.ends[scope]!);
    for (const id of this.#tokens(scope, "itemref")) {
      const referred = this.#elementWithId(id);
      if (referred !== undefined) search(referred, tree.ends[referred]!);
    }
    return [...found].sort((a, b) => a - b);
  }

  #value(element: number): string {
    const tree = this.#tree;
    const name = tree.names[element]!;
    // The standard reads `content` on <meta> alone. Schema.org, and so its users, put it anywhere.
    const content = tree.attribute(element, "content");
    if (content !== undefined) return content;
    if (URL_ATTRIBUTES.has(name)) {
      const href = tree.attribute(element, URL_ATTRIBUTES.get(name)!);
      return href === undefined ? "" : (this.#resolve(href) ?? "");
    }
    if (VALUE_ATTRIBUTES.has(name))
      return tree.attribute(element, VALUE_ATTRIBUTES.get(name)!) ?? "";
    const time = name === "time" ? tree.attribute(element, "datetime") : undefined;
    return time ?? this.#text(element);
  }

  /** The standard takes no notice of a `<br>`, and so runs the lines of an address together. */
  #text(element: number): string {
    const tree = this.#tree;
    let text = "";
    for (let node = element; node < tree.ends[element]!; node = following(tree, node)) {
      if (tree.kinds[node] === Kind.text) text += tree.data(node);
      else if (tree.names[node] === "br") text += "\n";
    }
    this.#spend(tree.ends[element]! - element, text.length);
    return text.trim();
  }

  #add(item: MicrodataItem, name: string, value: string | MicrodataItem): void {
    const isText = typeof value === "string";
    checkCount(++this.#valueCount, MAX_OBJECT_NODES, "values in its microdata");
    this.#spend(1, isText ? value.length : 0);
    (item[name] ??= []).push(isText ? detached(value) : value);
  }

  #tokens(element: number, attribute: string): string[] {
    const value = this.#tree.attribute(element, attribute) ?? "";
    const tokens = value.match(/[^\t\n\f\r ]+/g) ?? [];
    this.#spend(tokens.length, value.length);
    return [...new Set(tokens)];
  }

  #elementWithId(id: string): number | undefined {
    // In reverse, so that the first element with an id is the one that is kept.
    this.#ids ??= new Map(
      this.#elementsWith("id")
        .reverse()
        .map((element) => [this.#tree.attribute(element, "id")!, element]),
    );
    return this.#ids.get(id);
  }

  #elementsWith(attribute: string): number[] {
    const tree = this.#tree;
    const found = [];
    for (let node = 0; node < tree.names.length; node = following(tree, node)) {
      if (isElement(tree, node) && tree.hasAttribute(node, attribute)) found.push(node);
    }
    return found;
  }

  #spend(reads: number, characters: number): void {
    this.#readsLeft -= reads;
    this.#charactersLeft -= characters;
    if (this.#readsLeft >= 0 && this.#charactersLeft >= 0) return;
    throw new MarkupTooLargeError(
      "The page's microdata repeats itself so often that it would dwarf the page. " +
        "Use jsonLd() or css() instead.",
    );
  }
}
