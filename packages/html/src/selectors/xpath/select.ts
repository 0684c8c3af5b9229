import { Kind, type Tree } from "../../markup/tree.js";
import { badQuery, type Match } from "../match.js";
import { cacheQueries } from "../query-cache.js";
import { compileXpath } from "./compile.js";
import type { Expression } from "./expression.js";
import { isInTree, Run, type XpathOptions } from "./run.js";

const compileForHtml = cacheQueries((query) => compileXpath(query, false));
const compileForXml = cacheQueries((query) => compileXpath(query, true));

export function selectXpath(
  tree: Tree,
  from: Match,
  query: string,
  options?: XpathOptions,
): Match[] {
  try {
    if (typeof query !== "string") throw new Error("it must be a string");
    const expression = tree.xml ? compileForXml(query) : compileForHtml(query);
    return matchesOf(new Run(tree, from, options ? checked(options) : {}), expression);
  } catch (error) {
    throw badQuery("XPath", query, error);
  }
}

function checked(options: XpathOptions): XpathOptions {
  const stray = Object.keys(options).find((name) => name !== "variables" && name !== "namespaces");
  if (stray) throw new Error(`"${stray}" is not an option. Write { variables: { ${stray} } }`);
  return options;
}

/** A number or a truth value is written as Scrapy writes it: `"3.0"`, `"1"`, `"0"`. */
function matchesOf(run: Run, { evaluate, shortcuts }: Expression): Match[] {
  if (shortcuts?.attributeValues) return shortcuts.attributeValues(run, run.scope, 1, 1);
  const value = evaluate(run, run.scope, 1, 1);
  switch (typeof value) {
    case "string":
      return [value];
    case "boolean":
      return [value ? "1" : "0"];
    case "number":
      return [Number.isInteger(value) ? value.toFixed(1) : String(value)];
    default:
      return value.map((node) =>
        isInTree(node) && run.tree.kinds[node] !== Kind.text ? node : run.stringOf(node),
      );
  }
}
