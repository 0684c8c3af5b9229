/** V8 keeps one copy of each property name. This gives that copy, so `===` compares pointers. */
export function interned(name: string): string {
  return Object.keys({ [name]: true })[0]!;
}
