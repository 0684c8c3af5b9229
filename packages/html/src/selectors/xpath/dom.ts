import { childrenOf, isElement, Kind, textContent, type Tree } from "../../markup/tree.js";

const ELEMENT = 1;
const ATTRIBUTE = 2;
const TEXT = 3;
const COMMENT = 8;
const DOCUMENT = 9;
const PRECEDES = 2;
const FOLLOWS = 4;

type Namespaces = Readonly<Record<string, string | undefined>>;

/** As much of the DOM as the XPath library reads. */
export class DomNode {
  readonly dom: Dom;
  /** Its number in the tree. An attribute has its element's, plus a fraction that orders it. */
  readonly index: number;
  readonly nodeType: number;
  readonly nodeName: string;
  parentNode: DomNode | null = null;
  ownerElement: DomNode | null = null;
  firstChild: DomNode | null = null;
  lastChild: DomNode | null = null;
  previousSibling: DomNode | null = null;
  nextSibling: DomNode | null = null;
  /** The namespaces in force, by prefix. Those of the ancestors are inherited. */
  namespaces: Namespaces = NO_NAMESPACES;

  #value: string | undefined;
  #attributes: DomNode[] | undefined;

  constructor(dom: Dom, index: number, nodeType: number, nodeName: string, value?: string) {
    this.dom = dom;
    this.index = index;
    this.nodeType = nodeType;
    this.nodeName = nodeName;
    this.#value = value;
  }

  get ownerDocument(): DomNode {
    return this.dom.nodes[0]!;
  }

  get prefix(): string {
    return this.nodeName.slice(0, Math.max(0, this.nodeName.indexOf(":")));
  }

  get localName(): string {
    return this.nodeName.slice(this.nodeName.indexOf(":") + 1);
  }

  /** A prefix that nothing declares, as in HTML, stands for itself. */
  get namespaceURI(): string {
    const { prefix } = this;
    return prefix || this.nodeType === ELEMENT ? (this.namespaces[prefix] ?? prefix) : "";
  }

  get name(): string {
    return this.nodeName;
  }

  /** XPath's string value. */
  get nodeValue(): string {
    const { tree } = this.dom;
    if (this.nodeType === ELEMENT || this.nodeType === DOCUMENT)
      return textContent(tree, this.index);
    return (this.#value ??= tree.data(this.index));
  }

  get attributes(): DomNode[] {
    return (this.#attributes ??= this.nodeType === ELEMENT ? this.#readAttributes() : []);
  }

  /** Whether a query gives this node as its value, and not as a part of the tree. */
  get isValue(): boolean {
    return this.nodeType === TEXT || this.nodeType === ATTRIBUTE;
  }

  getAttribute(name: string): string | null {
    return this.nodeType === ELEMENT ? (this.dom.tree.attribute(this.index, name) ?? null) : null;
  }

  getAttributeNS(_namespace: string, localName: string): string | null {
    // The library asks only for xml:lang.
    return this.getAttribute(`xml:${localName}`);
  }

  compareDocumentPosition(other: DomNode): number {
    return other.index < this.index ? PRECEDES : FOLLOWS;
  }

  #readAttributes(): DomNode[] {
    const { dom, index, namespaces } = this;
    return dom.tree
      .attributes(index)
      .filter(({ name }) => !dom.tree.xml || declaredPrefix(name) === undefined)
      .map(({ name, value }, at, all) => {
        const attribute = new DomNode(
          dom,
          index + (at + 1) / (all.length + 1),
          ATTRIBUTE,
          name,
          value,
        );
        return Object.assign(attribute, { ownerElement: this, namespaces });
      });
  }
}

export function inDocumentOrder(nodes: DomNode[]): DomNode[] {
  return nodes.toSorted((a, b) => a.index - b.index);
}

const NO_NAMESPACES: Namespaces = Object.create(null);

/** A tree as linked DOM nodes. It is built the first time that a page is asked for XPath. */
export class Dom {
  readonly tree: Tree;
  /** By their numbers in the tree. */
  readonly nodes: DomNode[] = [];
  /** What each prefix first stands for, anywhere in the document. */
  readonly declared = new Map<string, string>();

  constructor(tree: Tree) {
    this.tree = tree;
    for (let index = 0; index < tree.ends[0]!; index++) {
      this.nodes.push(new DomNode(this, index, typeOf(tree, index), tree.names[index]!));
    }
    for (const node of this.nodes) {
      if (tree.xml && node.nodeType === ELEMENT) this.#declare(node);
      this.#link(node);
    }
  }

  /** A text that is in no tree, for a query that starts from a value. */
  looseText(value: string): DomNode {
    return new DomNode(this, this.nodes.length, TEXT, "", value);
  }

  #declare(element: DomNode): void {
    const own: Record<string, string> = {};
    for (const { name, value } of this.tree.attributes(element.index)) {
      const prefix = declaredPrefix(name);
      if (prefix === undefined) continue;
      own[prefix] = value;
      if (!this.declared.has(prefix)) this.declared.set(prefix, value);
    }
    if (Object.keys(own).length > 0)
      element.namespaces = Object.setPrototypeOf(own, element.namespaces);
  }

  /** The content of a template is left unlinked from it, as in a browser. */
  #link(parent: DomNode): void {
    let previous: DomNode | null = null;
    for (const index of childrenOf(this.tree, parent.index)) {
      const child = this.nodes[index]!;
      if (child.nodeType === DOCUMENT) continue;
      child.parentNode = parent;
      child.namespaces = parent.namespaces;
      child.previousSibling = previous;
      if (previous) previous.nextSibling = child;
      else parent.firstChild = child;
      previous = child;
    }
    parent.lastChild = previous;
  }
}

function typeOf(tree: Tree, index: number): number {
  if (isElement(tree, index)) return ELEMENT;
  if (tree.kinds[index] === Kind.root) return DOCUMENT;
  return tree.kinds[index] === Kind.text ? TEXT : COMMENT;
}

/** The prefix that an `xmlns` attribute declares, `""` being the default namespace. */
function declaredPrefix(name: string): string | undefined {
  return name === "xmlns" || name.startsWith("xmlns:") ? name.slice("xmlns:".length) : undefined;
}
