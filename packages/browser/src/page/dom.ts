// This runs in the page, from its source text, so it can use nothing from outside itself.

export interface PageDom {
  /** Whether anything matches, in open shadow roots too. Throws if it is not CSS. */
  matches(css: string): boolean;
  /** Two numbers that tell growth, and any change of the text. */
  measure(): { size: number; checksum: number };
  /** How much text a visitor sees. It costs a layout. */
  shownLength(): number;
  /** Moves down by a screen, and tells whether there was anywhere to go. */
  scroll(): boolean;
  loadLazyImages(): void;
  html(): string;
}

export function readDom(): PageDom {
  let hasShadowRoots = false;
  Element.prototype.attachShadow = new Proxy(Reflect.get(Element.prototype, "attachShadow"), {
    apply(attach, element, args) {
      hasShadowRoots = true;
      return Reflect.apply(attach, element, args);
    },
  });

  function rootsIn(root: ParentNode): ParentNode[] {
    const hosts = [...root.querySelectorAll("*")].filter((element) => element.shadowRoot);
    return [root, ...hosts.flatMap((host) => rootsIn(host.shadowRoot!))];
  }
  const roots = (): ParentNode[] => (hasShadowRoots ? rootsIn(document) : [document]);

  /** A copy in which a component holds what it shows, so that selectors reach it. */
  function flattened(node: Node, inert: Document): Node {
    const copy = inert.importNode(node, node instanceof HTMLTemplateElement);
    const slotted = node instanceof HTMLSlotElement ? node.assignedNodes() : [];
    const own = ((node as Element).shadowRoot ?? node).childNodes;
    for (const child of slotted.length > 0 ? slotted : own)
      copy.appendChild(flattened(child, inert));
    return copy;
  }

  /** Many apps keep the window still, and scroll a pane. */
  function largestPane(): Element | undefined {
    const areaOf = (pane: Element): number => pane.clientWidth * pane.clientHeight;
    return roots()
      .flatMap((root) => [...root.querySelectorAll("*")])
      .filter((pane) => pane.scrollHeight > pane.clientHeight)
      .filter((pane) => /auto|scroll/.test(getComputedStyle(pane).overflowY))
      .sort((a, b) => areaOf(b) - areaOf(a))[0];
  }

  function scrollDown(pane: Element | null | undefined): boolean {
    if (!pane) return false;
    const before = pane.scrollTop;
    pane.scrollBy({ top: Math.min(pane.clientHeight, innerHeight), behavior: "instant" });
    return pane.scrollTop > before;
  }

  return {
    matches: (css) => roots().some((root) => root.querySelector(css) !== null),
    measure() {
      let [size, checksum] = [0, 0];
      for (const root of roots()) {
        const text = (root === document ? document.body : root)?.textContent ?? "";
        size += text.length + root.querySelectorAll("*").length;
        for (let at = 0; at < text.length; at++)
          checksum = (checksum * 31 + text.charCodeAt(at)) | 0;
      }
      return { size, checksum };
    },
    shownLength: () =>
      roots()
        .flatMap((root) => [...root.children])
        .reduce((sum, child) => sum + ((child as Partial<HTMLElement>).innerText?.length ?? 0), 0),
    scroll: () => scrollDown(document.scrollingElement) || scrollDown(largestPane()),
    loadLazyImages() {
      for (const image of document.images) image.loading = "eager";
    },
    html() {
      const { doctype, documentElement } = document;
      if (!documentElement) return "";
      const needsCopy = hasShadowRoots || document.querySelector("noscript");
      const root = needsCopy
        ? (flattened(documentElement, document.implementation.createHTMLDocument()) as Element)
        : documentElement;
      // With scripts on, these hold no elements, and a parser must not find any.
      for (const noscript of root.querySelectorAll("noscript")) noscript.replaceChildren();
      return (doctype ? new XMLSerializer().serializeToString(doctype) : "") + root.outerHTML;
    },
  };
}
