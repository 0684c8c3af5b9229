import { Kind, type Tree } from "./tree.js";

const UNSEEN = new Set("head script style template iframe noembed noframes".split(" "));
const CELLS = new Set(["td", "th"]);
const BLOCKS = new Set(
  `address article aside blockquote br caption center dd details dialog dir div dl dt fieldset
  figcaption figure footer form h1 h2 h3 h4 h5 h6 header hgroup hr legend li main menu nav ol
  optgroup option p pre search section summary table textarea title tr ul`.split(/\s+/),
);

export function collapseSpace(text: string): string {
  return text.replace(/[\t\n\f\r \u00a0]+/g, " ").trim();
}

/** The text that a reader sees in a node: a line for each block, and single spaces within it. */
export function readableText(tree: Tree, root: number): string {
  const { ends, kinds, names, parents, xml } = tree;
  const lines: string[] = [];
  let line = "";
  let preEnd = 0;

  function separate(node: number): void {
    if (xml) return;
    if (CELLS.has(names[node]!)) line += " ";
    else if (BLOCKS.has(names[node]!)) endLine(node);
  }

  function endLine(node: number): void {
    const preformatted = node < preEnd;
    lines.push(preformatted ? line.replace(/^\n+/, "").trimEnd() : collapseSpace(line));
    line = "";
  }

  for (let node = root; node < ends[root]!;) {
    const unseen = !xml && node !== root && UNSEEN.has(names[node]!);
    const next = unseen ? ends[node]! : node + 1;
    if (kinds[node] === Kind.text) line += tree.data(node);
    else separate(node);
    if (!xml && names[node] === "pre") preEnd = Math.max(preEnd, ends[node]!);
    for (let open = node; open >= root && ends[open] === next; open = parents[open]!)
      separate(open);
    node = next;
  }
  endLine(ends[root]!);
  return lines.filter(Boolean).join("\n");
}
