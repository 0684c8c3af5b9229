// Most predicates ask for a class, and most elements can be turned down without decoding theirs.

import { isElement } from "../../markup/tree.js";
import { as, type Expression } from "./expression.js";
import { isInTree } from "./run.js";
import type { Syntax } from "./syntax.js";

/** The same predicate, which looks first for a word that it needs in the element's class. */
export function screened(predicate: Expression, syntax: Syntax): Expression {
  const word = neededWord(syntax);
  if (!word) return predicate;
  const holds = as("boolean", predicate);
  return {
    ...predicate,
    evaluate: (run, node, position, size) =>
      isInTree(node) &&
      isElement(run.tree, node) &&
      run.tree.attributeHolds(node, "class", word) &&
      holds(run, node, position, size),
  };
}

function neededWord(syntax: Syntax): string | undefined {
  if (syntax.kind === "and") return neededWord(syntax.operands[0]!);
  if (syntax.kind === "operation" && syntax.operator === "=" && isClass(syntax.left))
    return firstWordOf(syntax.right);
  if (syntax.kind !== "call") return undefined;
  const [first, second] = syntax.operands;
  if (syntax.name === "has-class") return firstWordOf(first);
  return syntax.name === "contains" && isClass(first!) ? firstWordOf(second) : undefined;
}

/** `@class`, with any change to its spaces, as in `concat(" ", normalize-space(@class), " ")`. */
function isClass(syntax: Syntax): boolean {
  if (syntax.kind === "call") {
    const parts = syntax.operands.filter((part) => part.kind !== "literal" || part.value !== " ");
    const isSpacing = syntax.name === "concat" || syntax.name === "normalize-space";
    return isSpacing && parts.length === 1 && isClass(parts[0]!);
  }
  if (syntax.kind !== "path" || syntax.start !== "context" || syntax.steps.length !== 1)
    return false;
  const { axis, test } = syntax.steps[0]!;
  return axis === "attribute" && test.type === "name" && test.name === "class";
}

function firstWordOf(syntax: Syntax | undefined): string | undefined {
  if (syntax?.kind !== "literal" || typeof syntax.value !== "string") return undefined;
  return /\S+/.exec(syntax.value)?.[0];
}
