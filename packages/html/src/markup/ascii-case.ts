/** HTML ignores the case of ASCII letters in a name, and of no others. */
export function asciiLowerCase(name: string): string {
  if (name.toLowerCase() === name) return name;
  return name.replace(/[A-Z]+/g, (letters) => letters.toLowerCase());
}
