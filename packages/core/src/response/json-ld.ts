import { decodeEntities, type Selector } from "@crawl/html";
import { beginningOf } from "../checks/excerpt.js";
import { messageOf } from "../checks/message-of.js";
import { parseJson } from "../json/exact-json.js";
import { looseJsonValues } from "../json/loose-json.js";

/** A template has escaped the whole script as HTML if even its first quote is an entity. */
const ESCAPED_AS_HTML = /^[^"]*?&(?:quot|#0*34|#x0*22);/i;

/** The objects in a page's JSON-LD scripts, with lists and `@graph`s flattened. */
export function jsonLdOf(root: Selector, warn: (message: string) => void): any[] {
  const objects: object[] = [];
  for (const script of root.css('script[type*="ld+json" i]::text').getAll()) {
    try {
      for (const value of valuesIn(script)) collect(value, objects);
    } catch (error) {
      // One broken script must not hide the others.
      const start = JSON.stringify(beginningOf(script.trim(), 80));
      warn(`Cannot read the JSON-LD script that begins ${start}. ${messageOf(error)}.`);
    }
  }
  return objects;
}

function valuesIn(script: string): Iterable<unknown> {
  try {
    return [parseJson(script)];
  } catch {
    return looseJsonValues(ESCAPED_AS_HTML.test(script) ? decodeEntities(script) : script);
  }
}

function collect(value: any, objects: object[]): void {
  if (typeof value !== "object" || value === null) return;
  if (Array.isArray(value)) return value.forEach((each) => collect(each, objects));
  if (!("@graph" in value)) return void objects.push(value);
  const { "@graph": graph, ...own } = value;
  if (Object.keys(own).some((name) => name !== "@context")) objects.push(own);
  collect(graph, objects);
}
