import type { Tree } from "../../markup/tree.js";
import { badQuery, type Match } from "../match.js";
import { cacheQueries } from "../query-cache.js";
import { Dom, inDocumentOrder } from "./dom.js";
import { FUNCTIONS } from "./functions.js";
import type { Value } from "./library-types.js";
import { xpathLibrary } from "./library.js";

/** What `xpath()` takes after the query. */
export interface XpathOptions {
  /** Values for the `$name` variables of the query. They need no quoting. */
  variables?: Record<string, string | number | boolean>;
  /** Namespaces by prefix. Default: those that the document declares. */
  namespaces?: Record<string, string>;
}

/** White space before `(` or `::`, which XPath allows and the library does not. Literals stay. */
const LOOSE_SPACE = /("[^"]*"|'[^']*')|(?<=\w)\s+(?=\(|::)/g;

const compile = cacheQueries((query) => xpathLibrary().parse(query.replace(LOOSE_SPACE, "$1")));
const doms = new WeakMap<Tree, Dom>();

export function selectXpath(
  tree: Tree,
  from: Match,
  query: string,
  options?: XpathOptions,
): Match[] {
  let dom = doms.get(tree);
  if (!dom) doms.set(tree, (dom = new Dom(tree)));
  try {
    if (typeof query !== "string") throw new Error("it must be a string");
    return matchesOf(evaluate(dom, from, query, options ?? {}));
  } catch (error) {
    throw badQuery("XPath", query, error);
  }
}

function evaluate(dom: Dom, from: Match, query: string, options: XpathOptions): Value {
  const { variables = {}, namespaces = {}, ...unknown } = options;
  const [stray] = Object.keys(unknown);
  if (stray) throw new Error(`"${stray}" is not an option. Write { variables: { ${stray} } }`);
  return compile(query).evaluate({
    node: typeof from === "string" ? dom.looseText(from) : dom.nodes[from]!,
    isHtml: !dom.tree.xml,
    allowAnyNamespaceForNoPrefix: true,
    namespaces: (prefix) => namespaces[prefix] ?? dom.declared.get(prefix) ?? prefix,
    functions: (name, namespace) => FUNCTIONS.get(namespace ? `${namespace}:${name}` : name),
    variables(name) {
      if (variables[name] === undefined) throw new Error(`give $${name} a value in { variables }`);
      return variables[name];
    },
  });
}

/** A number or a truth value is written as Scrapy writes it: `"3.0"`, `"1"`, `"0"`. */
function matchesOf(result: Value): Match[] {
  const { XBoolean, XNumber } = xpathLibrary();
  if (result.nodes) {
    return inDocumentOrder(result.nodes).map((node) =>
      node.isValue ? node.nodeValue : node.index,
    );
  }
  const number = result.numberValue();
  if (result.constructor === XBoolean) return [String(number)];
  if (result.constructor !== XNumber) return [result.stringValue()];
  return [Number.isInteger(number) ? number.toFixed(1) : String(number)];
}
