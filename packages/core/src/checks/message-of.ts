/** Anything can be thrown, not only an `Error`. An object's other values may be secrets, so they are not shown. */
export function messageOf(thrown: unknown): string {
  if (typeof thrown !== "object" || thrown === null) return String(thrown);
  if ("message" in thrown && typeof thrown.message === "string") return thrown.message;
  const fields = Object.keys(thrown).slice(0, 10).join(", ");
  return `An object { ${fields} } was thrown. Throw an Error, to say what went wrong.`;
}
