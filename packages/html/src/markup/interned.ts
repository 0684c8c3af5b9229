/** The same string, as the one copy that V8 keeps of a property's name: `===` on two is instant. */
export function interned(name: string): string {
  return Object.keys({ [name]: true })[0]!;
}
