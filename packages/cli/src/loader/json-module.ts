const IDENTIFIER = /^[\p{ID_Start}$_][\p{ID_Continue}$]*$/u;

/** A JSON file as a module that also exports each of its fields by name, which Node's does not. */
export function jsonModule(source: string, path: string): string {
  const text = source.replace(/^\ufeff/, "");
  const fields = fieldsOf(text, path).filter((name) => name !== "default" && IDENTIFIER.test(name));
  return [
    `const data = JSON.parse(${JSON.stringify(text)});`,
    "export default data;",
    ...fields.map((name, n) => `const _${n} = data.${name}; export { _${n} as ${name} };`),
  ].join("\n");
}

function fieldsOf(text: string, path: string): string[] {
  try {
    return Object.keys(JSON.parse(text) ?? {});
  } catch (cause: any) {
    throw new SyntaxError(`${cause.message}\n    at ${path}`, { cause });
  }
}
