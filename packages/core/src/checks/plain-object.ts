/** Not a list, a map or any other built-in. An instance of the user's own class passes. */
export function isPlainObject(value: unknown): value is Record<string, unknown> {
  return Object.prototype.toString.call(value) === "[object Object]";
}
