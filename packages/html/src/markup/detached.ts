/**
 * V8 keeps a substring of 13 or more characters as a view of the string it came from, so a short
 * value in an item could keep a whole page in memory. Slicing a concatenation makes it copy.
 */
export function detached(text: string): string {
  return text.length < 13 ? text : ` ${text}`.slice(1);
}
