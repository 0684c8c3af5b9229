import { isElement, type Tree } from "../../markup/tree.js";
import type { Run } from "./run.js";

type Bindings = Readonly<Record<string, string | undefined>>;

interface Declarations {
  /** For each node, the namespaces in force, by prefix. Those of its ancestors are inherited. */
  inForce: Bindings[];
  /** What each prefix first stands for, anywhere in the document. */
  first: Map<string, string>;
}

const BUILT_IN = { xml: "http://www.w3.org/XML/1998/namespace" };
const known = new WeakMap<Tree, Declarations>();

export function localPart(name: string): string {
  return name.slice(name.indexOf(":") + 1);
}

export function prefixOf(name: string): string {
  return name.slice(0, Math.max(0, name.indexOf(":")));
}

/** The prefix that an `xmlns` attribute declares, `""` being the default namespace. */
export function declaredPrefix(name: string): string | undefined {
  return name === "xmlns" || name.startsWith("xmlns:") ? name.slice("xmlns:".length) : undefined;
}

/** The namespace of a node. A prefix that nothing declares, as in HTML, stands for itself. */
export function namespaceOf(run: Run, node: number): string {
  const name = run.nameOf(node);
  const prefix = prefixOf(name);
  if (!run.tree.xml || !name || (!prefix && run.isAttribute(node))) return prefix;
  return declarationsOf(run.tree).inForce[Math.floor(node)]![prefix] ?? prefix;
}

/** What a prefix in a query stands for. */
export function namespaceNamed({ options: { namespaces }, tree }: Run, prefix: string): string {
  if (namespaces && Object.hasOwn(namespaces, prefix)) return namespaces[prefix]!;
  return declarationsOf(tree).first.get(prefix) ?? prefix;
}

function declarationsOf(tree: Tree): Declarations {
  let declarations = known.get(tree);
  if (!declarations) known.set(tree, (declarations = readDeclarations(tree)));
  return declarations;
}

function readDeclarations(tree: Tree): Declarations {
  const inForce: Bindings[] = [Object.assign(Object.create(null), BUILT_IN)];
  const first = new Map(Object.entries(BUILT_IN));
  for (let node = 1; node < tree.ends[0]!; node++) {
    const inherited = inForce[tree.parents[node]!]!;
    let own: Record<string, string> | undefined;
    for (const { name, value } of isElement(tree, node) ? tree.attributes(node) : []) {
      const prefix = declaredPrefix(name);
      if (prefix === undefined) continue;
      own ??= Object.create(inherited) as Record<string, string>;
      own[prefix] = value;
      if (!first.has(prefix)) first.set(prefix, value);
    }
    inForce.push(own ?? inherited);
  }
  return { inForce, first };
}
