import fc from "fast-check";
import { expect, test } from "vitest";
import { parseTree } from "../../markup/document.js";
import { parseHtml } from "../../markup/parse-html.js";
import { soup, soupRuns } from "../../markup/soup.helper.js";
import { childrenOf, isElement, Kind, type Tree } from "../../markup/tree.js";
import { compiledCss, selectCss } from "./select.js";

// Each generated selector comes with its meaning, written as plainly as the standard defines it.
type Test = (tree: Tree, element: number) => boolean;
type Part = { css: string; test: Test };

const siblings = (tree, node) =>
  childrenOf(tree, tree.parents[node]).filter((each) => isElement(tree, each));
const namesakes = (tree, node) =>
  siblings(tree, node).filter((each) => tree.names[each] === tree.names[node]);
const before = (tree, node) => siblings(tree, node).filter((each) => each < node);
const ancestors = (tree, node) =>
  isElement(tree, tree.parents[node])
    ? [tree.parents[node], ...ancestors(tree, tree.parents[node])]
    : [];
const elements = (tree) => [...tree.names.keys()].filter((node) => isElement(tree, node));
const attribute = (tree, node, name) =>
  tree.attributes(node).find((each) => each.name.toLowerCase() === name)?.value;

const COMBINATORS = {
  " ": ancestors,
  " > ": (tree, node) => ancestors(tree, node).slice(0, 1),
  " + ": (tree, node) => before(tree, node).slice(-1),
  " ~ ": before,
};

const CONDITIONS: Record<string, Test> = {
  ".a": (tree, node) => !!attribute(tree, node, "class")?.split(/\s/).includes("a"),
  "#x": (tree, node) => attribute(tree, node, "id") === "x",
  "[href]": (tree, node) => attribute(tree, node, "href") !== undefined,
  "[viewBox]": (tree, node) => attribute(tree, node, "viewbox") !== undefined,
  ":first-child": (tree, node) => siblings(tree, node)[0] === node,
  ":last-child": (tree, node) => siblings(tree, node).at(-1) === node,
  ":only-child": (tree, node) => siblings(tree, node).length === 1,
  ":only-of-type": (tree, node) => namesakes(tree, node).length === 1,
  ":nth-child(2n)": (tree, node) => siblings(tree, node).indexOf(node) % 2 === 1,
  ":nth-last-of-type(2)": (tree, node) => namesakes(tree, node).at(-2) === node,
};

const names = "a b p div td tr body svg clipPath option".split(" ");
const named = fc.oneof(
  fc.constant<Part>({ css: "*", test: () => true }),
  fc.constantFrom(...names).map<Part>((name) => ({
    css: name,
    test: (tree, node) => tree.names[node]!.toLowerCase() === name.toLowerCase(),
  })),
);
const condition = fc.constantFrom(
  ...Object.entries(CONDITIONS).map(([css, test]) => ({ css, test })),
);

const both = (first: Part, second: Part | null): Part => ({
  css: first.css + (second?.css ?? ""),
  test: (tree, node) => first.test(tree, node) && (!second || second.test(tree, node)),
});

const join = (left: Part, [combinator, right]: [string, Part]): Part => ({
  css: left.css + combinator + right.css,
  test: (tree, node) =>
    right.test(tree, node) &&
    COMBINATORS[combinator](tree, node).some((each) => left.test(tree, each)),
});

function selectorsOf(conditions: fc.Arbitrary<Part>) {
  const compound = fc.tuple(named, fc.option(conditions, { freq: 2 })).map((pair) => both(...pair));
  const step = fc.tuple(fc.constantFrom(...Object.keys(COMBINATORS)), compound);
  return {
    steps: fc.array(step, { minLength: 1, maxLength: 2 }),
    selector: fc
      .tuple(compound, fc.array(step, { maxLength: 2 }))
      .map(([first, steps]) => steps.reduce(join, first)),
  };
}

const inner = selectorsOf(condition);
const { selector } = selectorsOf(
  fc.oneof(
    condition,
    inner.selector.map<Part>(({ css, test }) => ({ css: `:is(${css})`, test })),
    inner.selector.map<Part>(({ css, test }) => ({
      css: `:not(${css})`,
      test: (tree, node) => !test(tree, node),
    })),
    inner.selector.map<Part>(({ css, test }) => ({
      css: `:nth-child(2 of ${css})`,
      test: (tree, node) => siblings(tree, node).filter((each) => test(tree, each))[1] === node,
    })),
    inner.steps.map<Part>((steps) => ({
      css: `:has(${steps.reduce(join, { css: "", test: () => true }).css})`,
      test(tree, node) {
        const target = steps.reduce(join, { css: "", test: (_, each) => each === node });
        return elements(tree).some((each) => target.test(tree, each));
      },
    })),
  ),
);

const inDocument = (tree, node) => tree.parents[ancestors(tree, node).at(-1) ?? node] === 0;

test("generated selectors find on tag soup what they mean on parse5's tree", { timeout: 0 }, () => {
  const runs = soupRuns(1500);
  let fruitful = 0;
  const lists = fc.array(selector, { minLength: 1, maxLength: 2 });
  const property = fc.property(soup, lists, (body, list) => {
    const markup = new TextDecoder().decode(body);
    const reference = parseHtml(markup);
    const tree = parseTree({ body, encoding: "utf-8", xml: false, text: () => markup });
    const select = (ending) =>
      selectCss(tree, 0, compiledCss(list.map(({ css }) => css + ending).join(", "), false));
    const expected = elements(reference).filter(
      (node) => inDocument(reference, node) && list.some((part) => part.test(reference, node)),
    );
    if (expected.length > 0) fruitful++;

    expect(select("")).toEqual(expected);
    // `p *::text` has a meaning of its own, which the table of parsel's answers covers.
    if (list.some(({ css }) => css.endsWith(" *"))) return;
    expect(select("::attr(id)")).toEqual(
      expected.flatMap((node) => attribute(reference, node, "id") ?? []),
    );
    const texts = expected
      .flatMap((node) => childrenOf(reference, node))
      .filter((node) => reference.kinds[node] === Kind.text)
      .sort((a, b) => a - b);
    expect(select("::text")).toEqual(texts.map((node) => reference.data(node)));
  });
  fc.assert(property, runs);
  expect(fruitful / runs.numRuns).toBeGreaterThan(0.2);
});
