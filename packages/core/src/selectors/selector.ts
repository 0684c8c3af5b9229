import { selectAll } from "css-select";
import { type AnyNode, isTag, isText } from "domhandler";
import { parse, serializeOuter } from "parse5";
import { adapter } from "parse5-htmlparser2-tree-adapter";

export interface DocumentSource {
  readonly body: Uint8Array;
  readonly encoding: string;
  readonly xml: boolean;
  text(): string;
}

export function parseDocument(source: DocumentSource): Selector {
  return new Selector(parse(source.text(), { treeAdapter: adapter, scriptingEnabled: false }));
}

export class Selector {
  readonly #node: AnyNode | string;

  constructor(node: AnyNode | string) {
    this.#node = node;
  }

  get attrib(): Record<string, string> {
    return typeof this.#node !== "string" && isTag(this.#node) ? { ...this.#node.attribs } : {};
  }

  css(query: string): SelectorList {
    const found = new SelectorList();
    if (typeof this.#node === "string") return found;
    const [, css = "", text, name] = /^(.*?)(?:(::text)|::attr\((.+)\))?$/.exec(query)!;
    for (const element of selectAll(css, this.#node).filter(isTag)) {
      if (text)
        found.push(...element.children.filter(isText).map(({ data }) => new Selector(data)));
      else if (!name) found.push(new Selector(element));
      else if (name in element.attribs) found.push(new Selector(element.attribs[name]!));
    }
    return found;
  }

  get(): string {
    const node = this.#node;
    return typeof node === "string" ? node : serializeOuter(node, { treeAdapter: adapter });
  }
}

export class SelectorList extends Array<Selector> {
  static override get [Symbol.species](): ArrayConstructor {
    return Array;
  }

  get(): string | undefined {
    return this[0]?.get();
  }

  getAll(): string[] {
    return this.map((selector) => selector.get());
  }
}
