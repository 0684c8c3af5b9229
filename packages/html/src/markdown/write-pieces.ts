import { codeSpan } from "./code.js";
import { settleEmphasis } from "./emphasis.js";
import { escapeLabel, escapeLineStart, escapeText } from "./escape.js";
import { isDelimiter, type Piece } from "./piece.js";

/** The Markdown of one paragraph, heading or cell. */
export function writePieces(pieces: Piece[], { inCell }: { inCell: boolean }): string {
  demoteUnsafeCode(pieces, inCell);
  settleEmphasis(pieces);
  const joined = join(pieces);
  const written = joined.map(({ kind, text, inLink }, at) => {
    if (kind === "code") return codeSpan(text);
    if (kind !== "text") return text;
    let escaped = inLink ? escapeLabel(text) : escapeText(text);
    if (joined[at + 1]?.kind === "linkStart") escaped = escaped.replace(/!$/, "\\!");
    const startsLine = at === 0 ? !inCell : joined[at - 1]!.kind === "break";
    return startsLine ? escapeLineStart(escaped) : escaped;
  });
  return written.join("");
}

/** Nothing can be escaped in a code span, where `\|` would end a cell and `]:` define a link. */
function demoteUnsafeCode(pieces: Piece[], inCell: boolean): void {
  let previous: Piece | undefined;
  for (const piece of pieces) {
    if (piece.kind === "code") {
      // The two become one span if the emphasis between them is left out.
      const code = (previous?.kind === "code" ? previous.text.at(-1) : "") + piece.text;
      const isUnsafe = (inCell && code.includes("\\|")) || (piece.inLink && code.includes("]:"));
      if (isUnsafe) piece.kind = "text";
    }
    if (!isDelimiter(piece)) previous = piece;
  }
}

/** Neighbours are escaped as one, since `&` and `amp;` are harmless only apart. */
function join(pieces: Piece[]): Piece[] {
  const joined: Piece[] = [];
  function add(piece: Piece): void {
    const last = joined.at(-1);
    const canJoin = piece.kind === "text" || piece.kind === "code";
    if (canJoin && last?.kind === piece.kind) last.text += piece.text;
    else if (piece.text) joined.push(piece);
  }
  for (const piece of pieces) {
    const { kind, movedOut, inLink } = piece;
    if (movedOut && kind === "opener") add({ kind: "text", text: movedOut, inLink });
    add(piece);
    if (movedOut && kind === "closer") add({ kind: "text", text: movedOut, inLink });
  }
  return joined;
}
