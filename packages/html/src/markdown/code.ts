import { BLOCKS } from "../markup/layout.js";
import { childrenOf, isElement, Kind, type Tree } from "../markup/tree.js";
import { walk } from "../markup/walk.js";

/** The classes by which highlighters name a language. */
const LANGUAGE_CLASS =
  /(?:^|\s)(?:language-|lang-|highlight-(?:source-|text-)?|brush: ?|sourceCode )([\w+#.-]+)/;
const LANGUAGE = /^(?!(?:none|default|undefined)$)[\w+#.-]{1,30}$/;

/** A wrapper may have this many nodes before its code, for a caption and a button. */
const WRAPPER_REACH = 50;

export function codeSpan(code: string): string {
  const fence = fenceFor(code, 1);
  const padding = code.startsWith("`") || code.endsWith("`") ? " " : "";
  return fence + padding + code + padding + fence;
}

/** The fenced block for a `<pre>`, or `""` if it is blank. */
export function codeBlock(tree: Tree, pre: number): string {
  const code = codeIn(tree, pre);
  const fence = fenceFor(code, 3);
  return code && `${fence}${languageOf(tree, pre) ?? ""}\n${code}\n${fence}`;
}

/** More backticks than the code has in a row, so that it cannot end its own fence. */
function fenceFor(code: string, least: number): string {
  let length = least;
  for (const [run] of code.matchAll(/`+/g)) length = Math.max(length, run.length + 1);
  return "`".repeat(length);
}

/** Some highlighters make each line a `<div>`, or end it with `<br>`, or both. */
function codeIn(tree: Tree, pre: number): string {
  const pieces: string[] = [];
  const endLine = (): void => {
    if (pieces.at(-1)?.endsWith("\n") === false) pieces.push("\n");
  };
  walk(tree, pre, (node) => {
    const name = tree.names[node]!;
    if (tree.kinds[node] === Kind.text) return void pieces.push(tree.data(node));
    if (name === "br") return void pieces.push("\n");
    if (!BLOCKS.has(name)) return;
    endLine();
    return endLine;
  });
  return pieces.join("").replace(/\r\n?/g, "\n").replace(/^\n+/, "").trimEnd();
}

/** It is named on the `<code>` inside, on the `<pre>`, or on one of two wrappers. */
function languageOf(tree: Tree, pre: number): string | undefined {
  const code = childrenOf(tree, pre).find((child) => tree.names[child] === "code");
  const wrapper = tree.parents[pre]!;
  return [code, pre, wrapper, tree.parents[wrapper]]
    .filter((node): node is number => node !== undefined && isElement(tree, node))
    .filter((element) => pre - element < WRAPPER_REACH)
    .flatMap((element) => [
      tree.attribute(element, "data-language") ?? tree.attribute(element, "data-lang"),
      LANGUAGE_CLASS.exec(tree.attribute(element, "class") ?? "")?.[1],
    ])
    .find((name) => name !== undefined && LANGUAGE.test(name));
}
