import { following } from "../../markup/tree.js";
import { AXES, type Axis } from "./axes.js";
import type { Condition, NodeTest } from "./node-tests.js";
import { applyPredicates, type Predicate } from "./predicates.js";
import { inDocumentOrder, isInTree, type Run } from "./run.js";
import type { AxisName } from "./syntax.js";
import { type Walk, walkOf } from "./walk.js";

/** A move from the nodes found so far to those along an axis that fit. */
export class Step {
  /** The name in a plain `@name`. Such a step can be taken without making a node. */
  readonly attributeName: string | undefined;

  readonly #axisName: AxisName;
  readonly #axis: Axis | undefined;
  /** The node test, together with the predicates before the first that counts. */
  readonly #test: NodeTest;
  readonly #counting: Predicate[];
  readonly #walk: Walk;
  /** For each `Run.identity`, how many siblings the step finds from each node that has been asked. */
  readonly #siblingCounts = new WeakMap<object, Map<number, number>>();

  constructor(axis: AxisName, test: NodeTest, predicates: Predicate[]) {
    const first = predicates.findIndex(({ counts }) => counts);
    const alone = first === -1 ? predicates : predicates.slice(0, first);
    this.attributeName = axis === "attribute" && predicates.length === 0 ? test.name : undefined;
    this.#axisName = axis;
    this.#axis = axis === "attribute" ? undefined : AXES[axis];
    this.#test = alone.reduce((wider, { holds }) => this.#narrowed(wider, holds), test);
    this.#counting = predicates.slice(alone.length);
    this.#walk = walkOf(axis, this.#test);
  }

  /** Nodes are given and found in document order. Those after the first `wanted` may be missing. */
  take(run: Run, from: number[], wanted: number): number[] {
    if (from.length === 0) return from;
    if (this.#counting.length > 0) return this.#takeCounting(run, from);
    const direction = this.#axis?.direction;
    const limit = direction === "up" || direction === "backwards" ? Infinity : wanted;
    const seen = from.length > 1 && this.#axis?.merges ? new Set<number>() : undefined;
    const found: number[] = [];
    for (const start of from.length > 1 ? this.#neededStarts(run, from) : from) {
      this.#walk.collect(run, start, limit, found, seen);
    }
    return inDocumentOrder(found);
  }

  /** How many nodes `take` would find. */
  count(run: Run, from: number[]): number {
    const isToSiblings = this.#axisName.endsWith("-sibling") && this.#counting.length === 0;
    if (isToSiblings && from.length === 1) return this.#countSiblings(run, from[0]!);
    return this.take(run, from, Infinity).length;
  }

  /** Whether the step leads from a node to any, or to one that meets a condition. */
  leadsTo(condition: Condition | undefined): Condition {
    if (this.#counting.length > 0) {
      return (run, start) =>
        this.#takeCounting(run, [start]).some((node) => !condition || condition(run, node));
    }
    const test = condition && this.#narrowed(this.#test, condition);
    if (this.#axisName === "self") return (test ?? this.#test).fits;
    const walk = test ? walkOf(this.#axisName, test) : this.#walk;
    return (run, start) => {
      const found: number[] = [];
      walk.collect(run, start, 1, found);
      return found.length > 0;
    };
  }

  /** A node has one more than the nearest that it finds, so a table's rows share one walk. */
  #countSiblings(run: Run, start: number): number {
    let counts = this.#siblingCounts.get(run.identity);
    if (!counts) this.#siblingCounts.set(run.identity, (counts = new Map()));
    const chain = [start];
    for (let at = 0; at < chain.length && !counts.has(chain[at]!); at++) {
      this.#walk.collect(run, chain[at]!, 1, chain);
    }
    let count = counts.get(chain.pop()!) ?? 0;
    while (chain.length > 0) counts.set(chain.pop()!, ++count);
    return count;
  }

  /** Positions are counted from each start, so each needs a walk of its own. */
  #takeCounting(run: Run, from: number[]): number[] {
    const reach = this.#counting[0]!.reach(run);
    let found: number[] = [];
    let tidyAt = run.tree.ends[0]!;
    for (const start of from) {
      const nodes: number[] = [];
      this.#walk.collect(run, start, reach, nodes);
      for (const node of applyPredicates(run, this.#counting, nodes)) found.push(node);
      if (found.length > tidyAt) {
        found = inDocumentOrder(found);
        tidyAt = found.length + run.tree.ends[0]!;
      }
    }
    return inDocumentOrder(found);
  }

  /** Leaves out each start from which the walk would find only what another's does. */
  #neededStarts({ tree }: Run, from: number[]): number[] {
    const axis = this.#axis;
    if (axis === AXES.preceding) return from.filter((node) => node < tree.ends[0]!).slice(-1);
    if (axis?.direction !== "down" || axis.next !== following) return from;
    let covered = 0;
    return from.filter((node) => {
      if (!isInTree(node)) return true;
      if (node < covered) return false;
      covered = tree.ends[node]!;
      return true;
    });
  }

  #narrowed(test: NodeTest, holds: Predicate["holds"]): NodeTest {
    const { fits } = test;
    // Many nodes share an ancestor, and what is asked of it may mean reading them all.
    const meets = this.#axis?.direction === "up" ? askedOnce(holds) : holds;
    return { ...test, fits: (run, node) => fits(run, node) && meets(run, node, 1, 1) };
  }
}

function askedOnce(holds: Predicate["holds"]): Condition {
  const noAnswers = (): Map<number, boolean> => new Map();
  return (run, node) => {
    const answers = run.remember(noAnswers);
    let answer = answers.get(node);
    if (answer === undefined) answers.set(node, (answer = holds(run, node, 1, 1)));
    return answer;
  };
}
