import { expect, test } from "vitest";
import { readableText } from "../../markup/readable-text.js";
import { sourceOf } from "../../markup/source.helper.js";
import { parseTree } from "../../markup/document.js";
import { mainContent } from "./main-content.js";

const long = (name: string) => (size: number) => `${name}="${"ab ".repeat(size / 3)}"`;
const many = (size: number) => Array.from({ length: size / 6 }, (_, n) => `a${n}`).join(" ");

/** How many attributes are searched, and characters read, to find the content of such a page. */
function workFor(attributes: string, paragraphs: number): number {
  const markup = `<!doctype html><main><p><b ${attributes}>tea${"<p>tea".repeat(paragraphs - 1)}`;
  const tree = parseTree(sourceOf(`${markup}</b></p><p class=share>no</p></main>`));
  const count = tree.attributes(tree.names.indexOf("b")).length;
  let work = 0;
  for (const method of ["attribute", "hasAttribute"] as const) {
    const read = tree[method].bind(tree);
    tree[method] = (element, name): any => {
      const value = read(element, name);
      work += (tree.names[element] === "b" ? count : 1) + String(value).length;
      return value;
    };
  }
  const main = mainContent(tree);
  const total = work;
  expect(readableText(main, main.top).split(/\s+/)).toEqual(Array(paragraphs).fill("tea"));
  return total;
}

test.each([
  ["a long class", long("class")],
  ["a long style", long("style")],
  ["a long role", long("role")],
  ["many attributes", many],
])("an unclosed tag with %s costs work in step with the page", (_name, attributes) => {
  const [small, large] = [1, 4].map((scale) => workFor(attributes(scale * 12_000), scale * 1000));
  expect(large).toBeLessThan(4.5 * small!);
});
