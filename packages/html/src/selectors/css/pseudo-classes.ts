import { isTraversal, type PseudoSelector, type Selector as Token, SelectorType } from "css-what";
import type * as NthCheck from "nth-check";
import { loadLibrary } from "../../load-library.js";
import { childrenOf, Kind } from "../../markup/tree.js";
import { nthArgument, parseCss } from "./parse.js";
import { countPlaces, markMatches, markOrigins } from "./relations.js";
import type { ElementTest, Search, Step } from "./step.js";

type CompileSteps = (tokens: Token[]) => Step[];

const PLACE = /^(first|last|only|nth|nth-last)-(child|of-type)$/;

/**
 * The pseudo-classes that css-select cannot serve: it binds `:scope` when it compiles, takes white
 * space for `:empty`, and searches an element's relatives anew for each element.
 */
export function ownPseudoClass(
  { name, data }: PseudoSelector,
  compileSteps: CompileSteps,
): ElementTest | undefined {
  if (name === "scope") return ({ scope }, element) => element === scope;
  if (name === "empty") return isEmpty;
  if (Array.isArray(data)) {
    if (name === "has") return anyMarked(data, compileSteps, markOrigins);
    if (!data.flat().some(isTraversal)) return undefined;
    const matches = anyMarked(data, compileSteps, markMatches);
    return name === "not" ? (search, element) => !matches(search, element) : matches;
  }
  const [, which, among] = PLACE.exec(name) ?? [];
  if (!which || which.startsWith("nth") !== (data !== null)) return undefined;
  const byType = among === "of-type";
  if (which !== "only")
    return atPlace(nthArgument(data ?? "1"), which.endsWith("last"), byType, compileSteps);
  const ends = [false, true].map((fromEnd) => atPlace("1", fromEnd, byType, compileSteps));
  return (search, element) => ends.every((isAtEnd) => isAtEnd(search, element));
}

function isEmpty({ tree }: Search, element: number): boolean {
  return childrenOf(tree, element).every(
    (child) => tree.kinds[child] === Kind.comment || tree.kinds[child] === Kind.root,
  );
}

function anyMarked(
  list: Token[][],
  compileSteps: CompileSteps,
  mark: typeof markMatches,
): ElementTest {
  const paths = list.map(compileSteps);
  const marksOf = remembered(list, (search) => paths.map((steps) => mark(search, steps)));
  return (search, element) => marksOf(search).some((marks) => marks[element]);
}

/** The argument is a formula such as `2n+1`, perhaps followed by `of` and a selector. */
function atPlace(
  argument: string,
  fromEnd: boolean,
  byType: boolean,
  compileSteps: CompileSteps,
): ElementTest {
  const [, formula = argument, selector] =
    (!byType && /^(.+?)\s+of\s+(.+)$/is.exec(argument)) || [];
  const isWanted = (loadLibrary("nth-check") as typeof NthCheck).default(formula);
  const list = parseCss(selector ?? "*");
  const counts = anyMarked(list, compileSteps, markMatches);
  const placesOf = remembered(list, (search) => {
    const groupOf = (element: number): string | undefined => {
      if (byType) return search.tree.names[element];
      return counts(search, element) ? "" : undefined;
    };
    return countPlaces(search.tree, groupOf, fromEnd);
  });
  return (search, element) => {
    const place = placesOf(search)[element]!;
    return place !== -1 && isWanted(place);
  };
}

/** Works an answer out once for each page, or for each search if the selectors mention `:scope`. */
function remembered<Answer>(
  list: Token[][],
  compute: (search: Search) => Answer,
): (search: Search) => Answer {
  const answers = new WeakMap<object, Answer>();
  const scoped = mentionsScope(list);
  return (search) => {
    const key = scoped ? search : search.tree;
    let answer = answers.get(key);
    if (!answer) answers.set(key, (answer = compute(search)));
    return answer;
  };
}

function mentionsScope(list: Token[][]): boolean {
  return list.flat().some((token) => {
    if (token.type !== SelectorType.Pseudo) return false;
    if (Array.isArray(token.data)) return mentionsScope(token.data);
    return token.name === "scope" || /:scope/i.test(token.data ?? "");
  });
}
