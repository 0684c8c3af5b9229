import { BLOCKS, CELLS, isUnseen } from "./layout.js";
import { Kind, textContent, type Tree } from "./tree.js";

export function collapseSpace(text: string): string {
  return text.replace(/[\t\n\f\r \u00a0]+/g, " ").trim();
}

/** A table row that may yet prove to be one line: none of its cells has had two. */
interface Row {
  firstLine: number;
  /** The line on which the current cell has text. */
  cellLine?: number;
}

/** The text that a reader sees in a node: a line for each block, and single spaces within it. */
export function readableText(tree: Tree, root: number): string {
  const { ends, kinds, names, parents, xml } = tree;
  const lines: string[] = [];
  let line = "";
  let preEnd = 0;
  let row: Row | undefined;

  function addText(text: string): void {
    line += text;
    if (row && text.trim() && (row.cellLine ??= lines.length) !== lines.length) row = undefined;
  }

  function open(node: number): void {
    separate(node);
    if (names[node] === "tr") row = { firstLine: lines.length };
    if (names[node] !== "pre") return;
    preEnd = Math.max(preEnd, ends[node]!);
    row = undefined;
  }

  function close(node: number): void {
    separate(node);
    if (!row || names[node] !== "tr") return;
    lines.push(lines.splice(row.firstLine).filter(Boolean).join(" "));
    row = undefined;
  }

  function separate(node: number): void {
    if (BLOCKS.has(names[node]!)) endLine(node);
    else if (CELLS.has(names[node]!)) {
      line += " ";
      if (row) row.cellLine = undefined;
    }
  }

  function endLine(node: number): void {
    const preformatted = node < preEnd;
    lines.push(preformatted ? line.replace(/^\n+/, "").trimEnd() : collapseSpace(line));
    line = "";
  }

  if (xml) return collapseSpace(textContent(tree, root));
  for (let node = root; node < ends[root]!;) {
    const unseen = node !== root && isUnseen(tree, node);
    // As the end of a block, it would lose the blank lines of code.
    const isNewline = !unseen && node < preEnd && names[node] === "br";
    const next = unseen ? ends[node]! : node + 1;
    if (kinds[node] === Kind.text) addText(tree.data(node));
    else if (isNewline) addText("\n");
    else if (!unseen) open(node);
    let ended = unseen || isNewline ? parents[node]! : node;
    for (; ended >= root && ends[ended] === next; ended = parents[ended]!) close(ended);
    node = next;
  }
  endLine(ends[root]!);
  return lines.filter(Boolean).join("\n");
}
