import { asciiLowerCase } from "../../markup/ascii-case.js";
import { interned } from "../../markup/interned.js";
import { isElement, isNamed, Kind } from "../../markup/tree.js";
import { declaredPrefix, localPart, namespaceNamed, namespaceOf, prefixOf } from "./namespaces.js";
import { isInTree, type Run } from "./run.js";
import type { StepSyntax } from "./syntax.js";

export type Condition = (run: Run, node: number) => boolean;

/** Which nodes of an axis a step takes. */
export interface NodeTest {
  fits: Condition;
  /** A bit for each kind of node that may fit, so that a scan can pass over the others. */
  kinds: number;
  /** The one name that fits, as the tree looks it up, unless that depends on namespaces. */
  name: string | undefined;
}

const ANY_KIND = ~0;
const ELEMENTS = ANY_KIND << Kind.element;

export const ANY_NODE: NodeTest = { fits: () => true, kinds: ANY_KIND, name: undefined };

export function compileNodeTest({ axis, test }: StepSyntax, xml: boolean): NodeTest {
  switch (test.type) {
    case "name":
      return nameTest(xml ? test.name : asciiLowerCase(test.name), axis === "attribute", xml);
    case "node":
      return ANY_NODE;
    case "text":
    case "comment": {
      const kind = Kind[test.type];
      const fits: Condition = (run, node) =>
        isInTree(node)
          ? run.tree.kinds[node] === kind
          : kind === Kind.text && !run.isAttribute(node);
      return { fits, kinds: 1 << kind, name: undefined };
    }
    case "processing-instruction":
      // HTML reads one as a comment, and our XML parser leaves it out.
      return { fits: () => false, kinds: 0, name: undefined };
  }
}

function nameTest(written: string, ofAttributes: boolean, xml: boolean): NodeTest {
  const isPlain = !written.endsWith("*") && !(xml && isAboutNamespaces(written));
  const name = isPlain ? interned(written) : undefined;
  const isCalled = nameCondition(written, xml);
  let fits = isCalled;
  if (!ofAttributes) {
    fits = name
      ? ({ tree }, node) => isInTree(node) && isNamed(tree, node, name)
      : (run, node) => isInTree(node) && isElement(run.tree, node) && isCalled(run, node);
  }
  return { fits, kinds: ELEMENTS, name };
}

function isAboutNamespaces(name: string): boolean {
  return name.includes(":") || declaredPrefix(name) !== undefined;
}

/** In HTML a prefix is just a part of a name. In XML, a name with none is in any namespace. */
function nameCondition(name: string, xml: boolean): Condition {
  const [prefix, local] = [prefixOf(name), localPart(name)];
  if (name === "*") return () => true;
  if (!xml) {
    const part = local === "*" ? (own: string) => `${prefixOf(own)}:*` : (own: string) => own;
    return (run, node) => part(asciiLowerCase(run.nameOf(node))) === name;
  }
  if (!prefix) return (run, node) => run.nameOf(node) === name;
  return (run, node) => {
    const own = run.nameOf(node);
    if (local !== "*" && !(own.endsWith(local) && localPart(own) === local)) return false;
    return namespaceOf(run, node) === namespaceNamed(run, prefix);
  };
}
