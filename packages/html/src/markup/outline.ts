import { isElement, Kind, type Tree } from "./tree.js";

const PREFIXES: Record<number, string> = { [Kind.svgElement]: "svg ", [Kind.mathElement]: "math " };

/** All that a tree holds, in the notation of the html5lib tests, for comparing one with another. */
export function outline(tree: Tree): string {
  const indents = [""];
  const lines = [];
  const ties = tree.formTies();
  for (let node = 1; node < tree.ends[0]!; node++) {
    const indent = indents[tree.parents[node]!]!;
    indents[node] = `${indent}  `;
    lines.push(`| ${indent}${label(tree, node)}`);
    if (!isElement(tree, node)) continue;
    if (ties.has(node)) lines.push(`| ${indent}  (tied to node ${ties.get(node)})`);
    for (const { name, value } of tree.attributes(node))
      lines.push(`| ${indent}  ${name}="${value}"`);
  }
  return lines.join("\n");
}

function label(tree: Tree, node: number): string {
  const kind = tree.kinds[node]!;
  if (kind === Kind.root) return "content";
  if (kind === Kind.text) return `"${tree.data(node)}"`;
  if (kind === Kind.comment) return `<!-- ${tree.data(node)} -->`;
  return `<${PREFIXES[kind] ?? ""}${tree.names[node]}>`;
}
