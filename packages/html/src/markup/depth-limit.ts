/** The deepest nesting that is read. Chrome stops nesting at 512. */
export const MAX_DEPTH = 10_000;

/** A page is nested deeper, or has more nodes, than any real one, and is not read. */
export class MarkupTooLargeError extends Error {
  override name = "MarkupTooLargeError";
}

export function checkDepth(depth: number, maxDepth: number): void {
  if (depth <= maxDepth) return;
  throw new MarkupTooLargeError(
    `The page nests elements more than ${maxDepth} deep. Read response.text instead.`,
  );
}

/**
 * HTML reopens each unclosed `<b>` or `<font>` in every later paragraph, so a small page can ask
 * for a vast tree. Without that, an element takes at least three characters to write.
 */
export function checkElementCount(count: number, markupLength: number): void {
  if (count <= 250_000 + markupLength / 2) return;
  throw new MarkupTooLargeError(
    "The page leaves so many elements unclosed that its tree would dwarf it. " +
      "Read response.text instead.",
  );
}
