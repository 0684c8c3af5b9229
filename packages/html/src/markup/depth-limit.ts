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

/** Reading this much of an element's attributes costs about as much as visiting an element. */
const CHARACTERS_PER_ELEMENT = 64;
/** What an attribute costs beyond its name and value, since even an empty one must be visited. */
const CHARACTERS_PER_ATTRIBUTE = 8;

/**
 * How many elements one counts as, given the characters in its attributes' names and values. The
 * copies of a tag share their attributes in memory, but a reader of the tree goes through them all.
 */
export function elementWeight(attributes: number, characters: number): number {
  const size = characters + attributes * CHARACTERS_PER_ATTRIBUTE;
  return Math.max(1, size / CHARACTERS_PER_ELEMENT);
}

/**
 * HTML reopens each unclosed `<b>` or `<font>` in every later paragraph, so a small page can ask
 * for a vast tree. Without that, an element takes at least three characters to write.
 * The count is a sum of `elementWeight`.
 */
export function checkElementCount(count: number, markupLength: number): void {
  if (count <= 250_000 + markupLength / 2) return;
  throw new MarkupTooLargeError(
    "The page leaves so many elements unclosed that its tree would dwarf it. " +
      "Read response.text instead.",
  );
}
