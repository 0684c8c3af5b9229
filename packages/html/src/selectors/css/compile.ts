import { isTraversal, type Selector as Token, SelectorType } from "css-what";
import { asciiLowerCase } from "../../markup/ascii-case.js";
import { interned } from "../../markup/interned.js";
import { compileCompound, qualifiedName } from "./compound.js";
import { parseCss } from "./parse.js";
import { ownPseudoClass } from "./pseudo-classes.js";
import type { Axis, Step } from "./step.js";

/** One of the comma-separated parts of a query. */
export interface Path {
  steps: Step[];
  /** It ends in `::text`. */
  text?: true;
  /** The name in its closing `::attr()`. */
  attribute?: string;
  /** Its first step is `:scope` or a bare `::text`, which also take a fragment that is no element. */
  takesFragment?: boolean;
}

const AXES: Partial<Record<SelectorType, Axis>> = {
  [SelectorType.Descendant]: "descendant",
  [SelectorType.Child]: "child",
  [SelectorType.Adjacent]: "adjacent",
  [SelectorType.Sibling]: "sibling",
};

export function compileCss(query: string, xml: boolean): Path[] {
  const paths = parseCss(query).map((tokens) => ({
    ...compilePath(tokens, xml),
    takesFragment: takesFragment(tokens),
  }));
  if (paths.length === 0) throw new Error("it is empty");
  return paths;
}

function compilePath(tokens: Token[], xml: boolean): Path {
  const last = tokens.at(-1)!;
  if (isTraversal(tokens[0]!))
    tokens.unshift({ type: SelectorType.Pseudo, name: "scope", data: null });
  // A pseudo-element that stands alone belongs to any element.
  const elements: Token[] =
    last.type === SelectorType.PseudoElement
      ? [...tokens.slice(0, -1), { type: SelectorType.Universal, namespace: null }]
      : tokens;
  const steps = compileSteps(elements, xml);
  steps[0]!.axis = "descendant-or-self";
  if (last.type !== SelectorType.PseudoElement) return { steps };

  const final = steps.at(-1)!;
  // As in Scrapy, `p ::text` and `p *::text` include the text of the `p` itself.
  if (final.axis === "descendant" && !final.name && !final.test) final.axis = "descendant-or-self";
  if (last.name === "text" && last.data === null) return { steps, text: true };
  const name = /^\s*(["']?)([^\s"']+)\1\s*$/.exec(last.data ?? "")?.[2];
  if (last.name === "attr" && name) return { steps, attribute: xml ? name : asciiLowerCase(name) };
  throw new Error("the pseudo-elements are ::text and ::attr(name)");
}

function takesFragment([first, second]: Token[]): boolean {
  if (first!.type === SelectorType.PseudoElement) return first!.name === "text";
  const isScope = first!.type === SelectorType.Pseudo && first!.name === "scope";
  return isTraversal(first!) || (isScope && second !== undefined && isTraversal(second));
}

function compileSteps(tokens: Token[], xml: boolean): Step[] {
  if (isTraversal(tokens.at(-1)!)) throw new Error("it ends in a combinator");
  const compounds: { axis: Axis; tokens: Token[] }[] = [];
  if (!isTraversal(tokens[0]!)) compounds.push({ axis: "descendant", tokens: [] });
  for (const token of tokens) {
    if (token.type === SelectorType.PseudoElement)
      throw new Error(`::${token.name} must come last`);
    const axis = AXES[token.type];
    if (axis) compounds.push({ axis, tokens: [] });
    else if (isTraversal(token)) throw new Error("the combinators are space, >, + and ~");
    else compounds.at(-1)!.tokens.push(token);
  }
  return compounds.map((compound) => compileStep(compound.axis, compound.tokens, xml));
}

function compileStep(axis: Axis, tokens: Token[], xml: boolean): Step {
  const tag = tokens.find((token) => token.type === SelectorType.Tag);
  const rest = tokens.filter((token) => token !== tag && token.type !== SelectorType.Universal);
  const name = tag && (xml ? qualifiedName(tag) : asciiLowerCase(qualifiedName(tag)));
  return {
    axis,
    name: name && interned(name),
    test:
      rest.length > 0
        ? compileCompound(rest, xml, (token) =>
            ownPseudoClass(token, (inner) => compileSteps(inner, xml)),
          )
        : undefined,
  };
}
