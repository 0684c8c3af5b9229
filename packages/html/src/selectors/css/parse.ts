import { parse, type Selector as Token } from "css-what";

/** An escape and a string are matched too, so that a bracket inside them is not counted. */
const PIECE = /\\.|"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|:nth-(?:last-)?child\(|[()%]/gis;

/**
 * css-what takes the argument of `:nth-child()` for plain text, and removes its escapes. Since it
 * may hold a selector, it is percent-encoded on its way through, for `nthArgument` to decode.
 */
export function parseCss(query: string): Token[][] {
  let depth = 0;
  const shielded = query.replace(PIECE, (piece) => {
    if (depth === 0) {
      if (piece.startsWith(":")) depth = 1;
      return piece;
    }
    if (piece === "(" || piece.startsWith(":")) depth++;
    if (piece === ")" && --depth === 0) return piece;
    return piece.replace(/[\\()%]/g, (mark) => `%${mark.charCodeAt(0).toString(16)}`);
  });
  return parse(shielded);
}

export function nthArgument(data: string): string {
  return decodeURIComponent(data);
}
