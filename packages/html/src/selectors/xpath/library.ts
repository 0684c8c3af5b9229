// The `xpath` package has no hook for any of this, so some of its methods are replaced. They are not
// part of its documented API, which is why package.json pins its exact version.

import { loadLibrary } from "../../load-library.js";
import { inDocumentOrder } from "./dom.js";
import type { Library } from "./library-types.js";
import { evaluatePath } from "./paths.js";

let patched: Library | undefined;

export function xpathLibrary(): Library {
  return (patched ??= patch(loadPrivateCopy()));
}

/** The patches work only on our nodes, so they must not reach a spider that uses the package too. */
function loadPrivateCopy(): Library {
  const path = loadLibrary.resolve("xpath");
  const shared = loadLibrary.cache[path];
  delete loadLibrary.cache[path];
  const copy = loadLibrary(path) as Library;
  if (shared) loadLibrary.cache[path] = shared;
  else delete loadLibrary.cache[path];
  return copy;
}

function patch(library: Library): Library {
  const { PathExpr, XNodeSet, XNumber } = library;
  // Its own way of following a path is wrong for two axes, and slow: see paths.ts.
  PathExpr.prototype.evaluate = function (context) {
    return evaluatePath(library, this, context);
  };
  // Its own scans the set for each new node, which makes `a | b` quadratic.
  XNodeSet.prototype.addArray = function (nodes) {
    this.nodes = [...new Set(this.nodes.concat(nodes))];
    this.size = this.nodes.length;
  };
  // Its own reverses nodes that share a position, as the results of `re:match` do.
  XNodeSet.prototype.first = function () {
    return inDocumentOrder(this.nodes)[0] ?? null;
  };
  // Its own gathers text by recursion, which overflows the stack on a deep page.
  XNodeSet.prototype.stringForNode = (node) => node.nodeValue;
  // Its own reads a set of nodes with `Number()`, for which a missing or empty one is zero.
  XNodeSet.prototype.number = function () {
    return new XNumber(this.stringValue());
  };
  XNodeSet.prototype.numberValue = function () {
    return this.number().numberValue();
  };
  // Its own refuses `5.`, and takes a no-break space for white space.
  XNumber.prototype.numberFormat = /^[\t\n\r ]*-?(?:\d+(?:\.\d*)?|\.\d+)[\t\n\r ]*$/;
  return library;
}
