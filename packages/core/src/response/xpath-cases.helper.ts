// Pages and XPath queries made at random, from so few names and values that they often meet.

import fc from "fast-check";

const words = (text: string) => text.split(/\s+/);

const TAGS = words("div div div p p span span b ul li li template");
const ATTRIBUTES = words("class id title");
const VALUES = ["1", "2", "3", " 2 ", "-1.5", "a", "b", "a b", "é  a\n", ""];
const NAMES = words("div div p span b li DIV * * * * node() node() text() comment()");
const AXES = words(`child descendant descendant-or-self parent ancestor ancestor-or-self self
  following following-sibling preceding preceding-sibling`);

// In a form, N is a set of nodes, S a string, D a number, I a whole number, B a truth value, V any
// of these, T any but a fraction, and C a comparison. They keep clear of Chromium's oddities:
// - it writes a fraction with only six digits;
// - it gives two attributes of one element in any order;
// - from an attribute, it finds nothing for a path that starts with a slash;
// - a step straight after a union can give a node twice;
// - the name of a node that has none is not equal to "".
const forms = (text: string) => text.split(/;\s+/);
const FORMS: Record<string, string[]> = {
  N: forms(`{path}; {path}; {path}; {path}; {path}; {path}; {steps} | {N}; {N} | //{steps}; ({N})[{near}];
    (//{steps})[{predicate}]; ({steps} | {steps})[{predicate}][{predicate}]; ({N})[true()]/{test};
    ({N})[true()]//{test}; id({S}); id({N})/{step}`),
  path: forms(`{steps}; {steps}; {steps}; //{steps}; //{steps}; .//{steps}; /{steps}; {last};
    {last}; {steps}/{last}; //{steps}/{last}; .//{last}; (/)`),
  steps: forms(`{step}; {step}; {step}; {step}/{steps}; {step}//{steps}`),
  step: forms(`{test}; {test}; {test}; {test}[{predicate}]; {test}[{predicate}];
    {test}[{predicate}][{predicate}]; ..; .`),
  test: forms(`{name}; {axis}::{name}; {axis}::{name}`),
  last: forms(`@{attribute}; @{attribute}; @n; @*[2]; attribute::node()[last()]; @*[{near}][1];
    @{attribute}[{near}]; @*[{near}]/..; @{attribute}/{test}; @{attribute}/{test}[{near}]; text(); .`),
  near: forms(`1; 2; last(); position() {C} 2; . {C} {text}; . {C} 2; name() = "id"; {test};
    {test} {C} .; ../@{attribute}; contains(., {text}); not(. {C} {text}); string-length() > 1`),
  predicate: forms(`{B}; {B}; {B}; {N}; {S}; {D}; 1; 1; 2; last(); last() - 1; position() {C} {I};
    position() < 3 and {B}; position() = last(); position() mod 2 = 0`),
  B: forms(`{V} {C} {V}; {N} {C} {V}; {N} {C} {N}; {N} = {text}; @* {C} {V}; {V} and {V}; {V} or {V}; not({V});
    boolean({V}); contains({T}, {T}); starts-with({T}, {T}); ({B}); true(); false()`),
  S: forms(`{text}; {text}; string({T}); string(); concat({T}, {T}); concat({T}, "-", {T});
    normalize-space({T}); normalize-space(); substring({T}, {I}); substring({T}, {I}, {I});
    substring-before({T}, {T}); substring-after({T}, {T}); translate({T}, {T}, {T}); concat(name(), ".");
    concat(name({N}), "."); concat(local-name({N}), ".")`),
  T: forms(`{S}; {N}; {N}; {I}; {B}`),
  I: forms(
    `0; 1; 2; 3; count({N}); count(.//@*); string-length({T}); string-length(); {I} + {I}; {I} - {I}`,
  ),
  D: forms(`{I}; {I}; 1.5; number({V}); number(); sum({N}); - {D}; ({V}) * {D}; {D} div {D};
    {D} mod {D}; {D} + {N}; floor({D}); ceiling({D}); round({D})`),
  V: forms(`{N}; {N}; {S}; {D}; {B}`),
  C: words("= = != < <= > >="),
  query: forms(`{N}; {N}; //{steps}; //{steps}; //*[{predicate}]; {V}`),
  name: NAMES,
  axis: AXES,
  attribute: [...ATTRIBUTES, "CLASS"],
  text: VALUES.map((value) => `"${value}"`),
};

/** What each part is when a query is deep enough. */
const SIMPLEST: Record<string, string[] | undefined> = {
  N: forms("{test}; @{attribute}; .; //{name}"),
  steps: ["{test}"],
  step: ["{test}"],
  predicate: forms("1; 2; last(); @{attribute}; {test}"),
  B: forms("{N} {C} {text}; {N} {C} 2"),
  S: ["{text}"],
  I: words("1 2 3"),
  D: words("1 2 .5"),
};

export function xpathCases(count: number, seed: number) {
  return fc.sample(fc.noBias(fc.nat()), { numRuns: count, seed }).map((state) => {
    const pick = <Item>(items: Item[]) => {
      state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
      return items[Math.floor((state / 2 ** 32) * items.length)]!;
    };
    const expand = (part: string, depth: number): string =>
      pick((depth <= 0 && SIMPLEST[part]) || FORMS[part]!).replace(/\{(\w+)\}/g, (_, inner) =>
        expand(inner, depth - 1),
      );
    const piece = (n: number) => {
      const attributes = ATTRIBUTES.map((name) => pick(["", ` ${name}="${pick(VALUES)}"`]));
      const tag = `<${pick(TAGS)} n=${n}${attributes.join("")}>`;
      const end = pick(["</template>", `</${pick(TAGS)}>`, `</${pick(TAGS)}>`]);
      return pick([tag, tag, tag, end, end, pick(VALUES), pick(VALUES), `<!--${n}-->`]);
    };
    const pieces = Array.from({ length: pick([10, 30, 50]) }, (_, n) => piece(n));
    return {
      body: `<template><!----></template><body>${pieces.join("")}`,
      queries: Array.from({ length: 40 }, () => expand("query", pick([3, 5, 7]))),
    };
  });
}
