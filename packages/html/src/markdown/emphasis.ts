// Markdown reads `**` by what stands on either side of it, so `a**"b"**` is no emphasis at all.
// Where a pair would be misread, its punctuation moves outside it, or else the pair is left out.

import { isDelimiter, type Piece } from "./piece.js";

/** Renderers disagree on symbols such as `€` and emoji, so each is assumed to get in the way. */
const NOT_A_LETTER = /[\s\p{P}\p{S}]/u;
const SETS_APART = /[\s\p{P}$+<=>^`|~]/u;

/** Makes each pair of delimiters safe, or blanks it. */
export function settleEmphasis(pieces: Piece[]): void {
  /** Where the outermost `*` that is still open ends, and whether it began as `***`. */
  let outer = { close: -1, isTriple: false };
  for (const [open, opener] of pieces.entries()) {
    if (opener.kind !== "opener") continue;
    const close = opener.closer!;
    const [before, first] = [sideOf(pieces, open, -1), sideOf(pieces, open, 1)];
    const [last, after] = [sideOf(pieces, close, -1), sideOf(pieces, close, 1)];
    const isStar = opener.text.startsWith("*");
    const joined = before.delimiters.find(({ text }) => text[0] === opener.text[0]);

    const followsSpace = before.char === " " && before.delimiters.length === 0;
    const couldCloseOuter = isStar && open < outer.close && outer.isTriple && !followsSpace;
    // One closer and one opener can share a run, as in `**a***b*`. More cannot be told apart.
    const isOneOfTwo = before.delimiters.length + first.delimiters.length === 1;
    const canShare = isOneOfTwo && open > outer.close && joined?.text !== opener.text;
    const isSafe =
      (joined?.kind !== "closer" || canShare) &&
      !couldCloseOuter &&
      hugs(opener, first, before, 1) &&
      hugs(pieces[close]!, last, after, -1);

    if (!isSafe) opener.text = pieces[close]!.text = "";
    else if (isStar && open > outer.close) outer = { close, isTriple: !!joined };
    else if (isStar && joined) outer.isTriple = true;
  }
}

interface Side {
  /** The other delimiters that touch this one. */
  delimiters: Piece[];
  /** What is beyond them, and its nearest character as it will be written. */
  piece: Piece | undefined;
  char: string;
}

function sideOf(pieces: Piece[], from: number, step: 1 | -1): Side {
  const delimiters = [];
  let at = from + step;
  for (; isDelimiter(pieces[at]); at += step) {
    if (pieces[at]!.text) delimiters.push(pieces[at]!);
  }
  const piece = pieces[at];
  if (!piece || piece.kind === "break") return { delimiters, piece, char: " " };
  return { delimiters, piece, char: piece.kind === "text" ? edgeOf(piece.text, step) : "`" };
}

/** Whether a delimiter holds on to what is inside it, once any punctuation has been moved out. */
function hugs(delimiter: Piece, inside: Side, outside: Side, inward: 1 | -1): boolean {
  const meetsOtherKind = inside.delimiters.some(({ text }) => text[0] !== delimiter.text[0]);
  if (!meetsOtherKind && !NOT_A_LETTER.test(inside.char)) return true;
  if (outside.char.length === 1 && SETS_APART.test(outside.char)) return true;
  if (inside.piece?.kind !== "text" || inside.delimiters.length > 0) return false;

  const chars = Array.from(inside.piece.text);
  const isLetter = (char: string): boolean => !NOT_A_LETTER.test(char);
  const letter = inward === 1 ? chars.findIndex(isLetter) : chars.findLastIndex(isLetter);
  if (letter === -1) return false;
  delimiter.movedOut = (inward === 1 ? chars.splice(0, letter) : chars.splice(letter + 1)).join("");
  inside.piece.text = chars.join("");
  return true;
}

function edgeOf(text: string, step: 1 | -1): string {
  return step === 1 ? Array.from(text.slice(0, 2))[0]! : Array.from(text.slice(-2)).at(-1)!;
}
