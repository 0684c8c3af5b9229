import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { outline, parseHtml } from "@crawl/html";
import { compareTrees, type Page } from "../compare-trees.js";
import type { Outcome } from "../data-set.js";

interface Case extends Page {
  expected: string;
}

/**
 * The whole-document cases of html5lib-tests' `tree-construction`. parse5 is the reference, since
 * some expected trees follow a newer standard or another reading of `<noscript>`.
 */
export default function html5libTree(dataFolder: string): Outcome {
  const folder = join(dataFolder, "html5lib-tree");
  const cases = readdirSync(folder)
    .filter((file) => file.endsWith(".dat"))
    .flatMap((file) => casesIn(file, readFileSync(join(folder, file), "utf8")));
  const outcome = compareTrees(cases);
  const asExpected = cases.filter(
    ({ bytes, expected }) =>
      comparable(outline(parseHtml(bytes.toString()))) === comparable(expected),
  );
  return { ...outcome, note: `${outcome.note}; ${asExpected.length} also equal the file's tree` };
}

function casesIn(file: string, text: string): Case[] {
  return text
    .split(/^#data\n/m)
    .slice(1)
    .flatMap((section, at) => {
      if (/^#document-fragment$/m.test(section)) return [];
      const markup = section.slice(0, section.search(/^#errors$/m)).replace(/\n$/, "");
      const expected = section.split(/^#document\n/m)[1]!.trimEnd();
      return { name: `${file} case ${at + 1}`, bytes: Buffer.from(markup), expected };
    });
}

/** Our trees hold form ties and no doctype, and keep attributes unsorted and with their colons. */
function comparable(tree: string): string {
  return tree
    .replace(/\n\| +\(tied to node \d+\)/g, "")
    .replace(/^\| <!DOCTYPE[^]*?>\n(?=\|)/m, "")
    .replace(/^(\| +(?:xlink|xml|xmlns)) (?=\w+=)/gm, "$1:")
    .replace(/(?:\n\| +[^\s"][^\s]*="[^\n]*")+/g, (lines) => lines.split("\n").sort().join("\n"));
}
