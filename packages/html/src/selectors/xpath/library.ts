import { loadLibrary } from "../../load-library.js";
import { inDocumentOrder } from "./dom.js";
import type { Library } from "./library-types.js";
import { evaluatePath } from "./paths.js";

let repaired: Library | undefined;

export function xpathLibrary(): Library {
  return (repaired ??= repair(loadPrivateCopy()));
}

/** The repairs suit our nodes alone, so they must not reach a spider that uses the package too. */
function loadPrivateCopy(): Library {
  const path = loadLibrary.resolve("xpath");
  const shared = loadLibrary.cache[path];
  delete loadLibrary.cache[path];
  const copy = loadLibrary(path) as Library;
  if (shared) loadLibrary.cache[path] = shared;
  else delete loadLibrary.cache[path];
  return copy;
}

function repair(library: Library): Library {
  const { PathExpr, XNodeSet } = library;
  PathExpr.prototype.evaluate = function (context) {
    return evaluatePath(library, this, context);
  };
  // Its sets look for duplicates by scanning, and gather text by recursion.
  XNodeSet.prototype.addArray = function (nodes) {
    this.nodes = [...new Set(this.nodes.concat(nodes))];
    this.size = this.nodes.length;
  };
  XNodeSet.prototype.first = function () {
    return inDocumentOrder(this.nodes)[0] ?? null;
  };
  XNodeSet.prototype.stringForNode = (node) => node.nodeValue;
  return library;
}
