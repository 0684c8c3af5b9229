import { CONTROL_NAMES } from "./form-ties.js";
import { following, isElement, Kind, type Tree } from "./tree.js";

/** The controls that belong to a form, in the page's order. */
export function controlsOfForm(tree: Tree, form: number): number[] {
  const root = nearest(tree, form, (node) => tree.kinds[node] === Kind.root)!;
  const ownerOf = ownersIn(tree, root);
  const controls = [];
  for (let node = root + 1; node < tree.ends[root]!; node = following(tree, node)) {
    if (isControl(tree, node) && ownerOf(node) === form) controls.push(node);
  }
  return controls;
}

/** The form of the first of these nodes that is, or is in, a form or one of its controls. */
export function formOfNodes(tree: Tree, nodes: number[]): number | undefined {
  const ownerOf = ownersIn(tree, 0);
  for (const node of nodes) {
    const part = nearest(tree, node, (each) => isForm(tree, each) || isControl(tree, each));
    if (part === undefined) continue;
    const form = (isControl(tree, part) ? ownerOf(part) : undefined) ?? formAround(tree, part);
    if (form !== undefined) return form;
  }
  return undefined;
}

/** A control's `form` attribute decides, then the parser's tie, then its place in the tree. */
function ownersIn(tree: Tree, root: number): (control: number) => number | undefined {
  const ties = tree.formTies();
  let ids: Map<string, number> | undefined;
  return (control) => {
    const id = tree.attribute(control, "form");
    if (id === undefined) return ties.get(control) ?? formAround(tree, control);
    const named = (ids ??= elementsById(tree, root)).get(id);
    return named !== undefined && isForm(tree, named) ? named : undefined;
  };
}

function elementsById(tree: Tree, root: number): Map<string, number> {
  const elements = new Map<string, number>();
  for (let node = root + 1; node < tree.ends[root]!; node = following(tree, node)) {
    const id = isElement(tree, node) && tree.attribute(node, "id");
    if (id && !elements.has(id)) elements.set(id, node);
  }
  return elements;
}

function formAround(tree: Tree, node: number): number | undefined {
  return nearest(tree, node, (each) => isForm(tree, each));
}

/** The node or its nearest ancestor that fits, within its document or template. */
function nearest(tree: Tree, node: number, fits: (node: number) => boolean): number | undefined {
  for (let at = node; ; at = tree.parents[at]!) {
    if (fits(at)) return at;
    if (tree.kinds[at] === Kind.root) return undefined;
  }
}

function isForm({ kinds, names }: Tree, node: number): boolean {
  return kinds[node] === Kind.element && names[node] === "form";
}

function isControl({ kinds, names }: Tree, node: number): boolean {
  return kinds[node] === Kind.element && CONTROL_NAMES.includes(names[node]!);
}
