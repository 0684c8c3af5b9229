// A file is compiled alone, so in `export { Item } from "./types"` the compiler cannot see that Item
// is a type. It keeps the name, and Node would refuse the module for it. The patterns here match
// the compiler's output, whose layout is regular. Each line stays in its place, for the source map.

/** What a module is known to export at run time. */
export interface Exports {
  readonly names: readonly string[];
  /** It has no other exports, so any other name is a type. */
  readonly isComplete: boolean;
}

const FROM = /^(import|export) ([^\s{]+, )?\{([^{}]*)\} from ("[^"\n]*");$/gm;
const LOCAL_EXPORT = /^export (?:\{([^{}]*)\}|default (\S+));$/gm;

/** Lets compiled TypeScript pass on names that may be types. */
export function allowTypeReExports(
  code: string,
  exportsOf: (specifier: string) => Exports,
): string {
  const passedOn = new Set(
    [...code.matchAll(LOCAL_EXPORT)].flatMap(([, list, lone]) =>
      entriesOf(list ?? lone!).map(([name]) => name),
    ),
  );
  return code.replace(FROM, (statement, keyword, first = "", list, from, offset) => {
    const isExport = keyword === "export";
    const entries = entriesOf(list);
    const suspects = entries.filter(([, alias]) => isExport || passedOn.has(alias));
    if (suspects.length === 0) return statement;
    const { names, isComplete } = exportsOf(JSON.parse(from));
    const doubtful = suspects.filter(([name]) => !names.includes(name) && !name.startsWith('"'));
    if (doubtful.length === 0) return statement;

    const kept = entries.filter((entry) => !doubtful.includes(entry));
    const lines = statement.replace(/[^\n]/g, "");
    const rest = `${keyword} ${first}{ ${kept.map((entry) => entry.join(" as ")).join()} } from ${from};`;
    if (isExport && isComplete) return rest + lines;
    // A name that a namespace lacks is merely undefined.
    const all = `__all${offset}`;
    const copies = doubtful.map(([name, alias], n) =>
      isExport
        ? `const ${all}_${n} = ${all}.${name}; export { ${all}_${n} as ${alias} };`
        : `const ${alias} = ${all}.${name};`,
    );
    return `${rest} import * as ${all} from ${from}; ${copies.join(" ")}${lines}`;
  });
}

/** The entries of a list such as `a, b as c`. */
function entriesOf(list: string): [name: string, alias: string][] {
  return list.split(",").flatMap((entry) => {
    const [name, alias] = entry.trim().split(" as ");
    return name ? [[name, alias ?? name]] : [];
  });
}
