const MOST_KEPT = 1000;
const known = new Map<string, string>();

/** V8 keeps one copy of each property name. This gives that copy, so `===` compares pointers. */
export function interned(name: string): string {
  let copy = known.get(name);
  if (copy !== undefined) return copy;
  copy = Object.keys({ [name]: true })[0]!;
  if (known.size < MOST_KEPT && name.length < 32) known.set(copy, copy);
  return copy;
}
