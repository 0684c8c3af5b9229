import { following, holds, isElement, Kind } from "../../markup/tree.js";
import { AXES, type Axis } from "./axes.js";
import { declaredPrefix } from "./namespaces.js";
import type { NodeTest } from "./node-tests.js";
import { attributeNode, isInTree, NONE, type Run } from "./run.js";
import type { AxisName } from "./syntax.js";

/** Finds the nodes of an axis that fit a test. */
export interface Walk {
  /** Adds up to `limit` of them to `found`, nearest first. It stops at one that is in `seen`. */
  collect(run: Run, start: number, limit: number, found: number[], seen?: Set<number>): void;
}

/** What a walk has learnt of a page. */
interface Trail {
  /** How many nodes it has passed over. */
  passed: number;
  /** For a node that does not fit, a later one in its chain with none that fits between them. */
  skips: Int32Array | undefined;
}

export function walkOf(axis: AxisName, test: NodeTest): Walk {
  return axis === "attribute" ? new AttributeWalk(test) : new ChainWalk(AXES[axis], test);
}

class AttributeWalk implements Walk {
  readonly #test: NodeTest;

  constructor(test: NodeTest) {
    this.#test = test;
  }

  collect(run: Run, start: number, limit: number, found: number[]): void {
    const { tree } = run;
    const { name, fits } = this.#test;
    if (!isInTree(start) || !isElement(tree, start)) return;
    if (name && !tree.hasAttribute(start, name)) return;
    const full = found.length + limit;
    const attributes = run.attributesOf(start);
    for (let place = 0; place < attributes.length && found.length < full; place++) {
      if (tree.xml && declaredPrefix(attributes[place]!.name) !== undefined) continue;
      const node = attributeNode(start, place);
      if (fits(run, node)) found.push(node);
    }
  }
}

/**
 * Asked from each of many nodes, as in `//p/preceding-sibling::h2[1]`, a walk would pass over the
 * same nodes again and again. So once it has passed over more than a page has, it keeps a note of
 * where each one led. That keeps time in step with the page, and costs other queries nothing.
 */
class ChainWalk implements Walk {
  readonly #axis: Axis;
  readonly #test: NodeTest;
  /** By `Run.identity`, so that a loop of queries over a page's elements gains too. */
  readonly #trails = new WeakMap<object, Trail>();

  constructor(axis: Axis, test: NodeTest) {
    this.#axis = axis;
    this.#test = test;
  }

  collect(run: Run, start: number, limit: number, found: number[], seen?: Set<number>): void {
    const { tree } = run;
    const axis = this.#axis;
    const full = found.length + limit;
    if (axis.withSelf && this.#test.fits(run, start)) found.push(start);

    let node: number;
    let origin = start;
    if (isInTree(start)) {
      if (axis.direction === "down") origin = run.holderOfChildren(start);
      node = axis.first(tree, origin);
    } else if (run.isAttribute(start) && axis.fromAttribute) {
      origin = Math.floor(start);
      node = axis.fromAttribute(tree, origin);
    } else return this.#collectLoose(run, start, found);

    const end = axis.end(run, origin);
    if (node >= end) return;
    const trail = this.#trailOf(run);
    for (; found.length < full; node = axis.next(tree, node)) {
      node = this.#seek(run, trail, node, end);
      if (node >= end || seen?.has(node)) return;
      seen?.add(node);
      if (axis !== AXES.preceding || !holds(tree, node, origin)) found.push(node);
    }
  }

  #collectLoose(run: Run, start: number, found: number[]): void {
    if (run.isAttribute(start)) return;
    const { direction } = this.#axis;
    const { parent, child } = run.looseText(start);
    const node = direction === "up" ? parent : direction === "down" ? child : NONE;
    if (node !== NONE && this.#test.fits(run, node)) found.push(node);
  }

  #trailOf({ identity, tree }: Run): Trail {
    let trail = this.#trails.get(identity);
    if (!trail) this.#trails.set(identity, (trail = { passed: 0, skips: undefined }));
    if (trail.passed > tree.ends[0]!) trail.skips ??= new Int32Array(tree.ends[0]!).fill(-1);
    return trail;
  }

  /** The first node that fits, from this one on, or else one that is not less than `end`. */
  #seek(run: Run, trail: Trail, from: number, end: number): number {
    if (trail.skips) return this.#seekBySkips(run, trail.skips, from, end);
    const { next } = this.#axis;
    let node = from;
    if (next === following) {
      node = scan(run, this.#test, from, end);
      trail.passed += node - from;
    } else {
      const { fits } = this.#test;
      for (; node < end && !fits(run, node); node = next(run.tree, node)) trail.passed++;
    }
    return node;
  }

  #seekBySkips(run: Run, skips: Int32Array, from: number, end: number): number {
    let node = from;
    for (; node < end; node = skips[node]!) {
      if (skips[node] !== -1) continue;
      if (this.#test.fits(run, node)) break;
      skips[node] = this.#axis.next(run.tree, node);
    }
    for (let passed = from; passed !== node;) {
      const next = skips[passed]!;
      skips[passed] = node;
      passed = next;
    }
    return node;
  }
}

/** The hot path, for a chain in document order: it passes over most nodes without a call. */
function scan(run: Run, test: NodeTest, from: number, end: number): number {
  const { tree } = run;
  const { ends, kinds } = tree;
  const { name, kinds: wanted, fits } = test;
  let node = from;
  for (; node < end; node++) {
    if (name !== undefined && (node = tree.seek(name, node, end)) === end) break;
    const kind = kinds[node]!;
    if (kind === Kind.root) node = ends[node]! - 1;
    else if ((wanted & (1 << kind)) === 0) continue;
    else if (fits(run, node)) break;
  }
  return node;
}
