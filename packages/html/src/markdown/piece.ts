/** One part of a paragraph. Only `text` and `code` hold the page's own characters, unescaped. */
export interface Piece {
  kind: "text" | "code" | "image" | "break" | "linkStart" | "linkEnd" | "opener" | "closer";
  text: string;
  inLink: boolean;
  /** Of an opener of emphasis: where its closer is. */
  closer?: number;
  /** Of either: text that was just inside it, and is written just outside. */
  movedOut?: string;
}

export function isDelimiter(piece: Piece | undefined): boolean {
  return piece?.kind === "opener" || piece?.kind === "closer";
}
