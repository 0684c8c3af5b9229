import { Response } from "@crawl/core";
import type { Outcome } from "../data-set.js";
import { isHeldOut, type LabelledPage, labelledPages } from "../labelled-pages.js";

const LEAST_F1 = 0.85;

type Scored = LabelledPage & { f1: number };

/** The mean F1 of the words that `main()` finds. Each half of the pages is one case. */
export default function mainContent(dataFolder: string): Outcome {
  const pages = labelledPages(dataFolder).map((page) => {
    const found = new Response("http://a.test/", { body: page.html() }).main().text();
    return { ...page, f1: f1Of(wordsIn(found), wordsIn(page.text)) };
  });
  const halves = Object.entries({
    "held out": pages.filter(isHeldOut),
    "tuned on": pages.filter((page) => !isHeldOut(page)),
  });
  return {
    checked: halves.length,
    disagreements: halves
      .filter(([, half]) => meanF1(half) < LEAST_F1)
      .map(([name]) => `${name}: the F1 is under ${LEAST_F1}`),
    note: [...halves, ["all", pages] as const]
      .map(([name, part]) => `\n  ${name} ${score(part)}: ${byType(part)}`)
      .join(""),
  };
}

function byType(pages: Scored[]): string {
  const types = [...new Set(pages.map(({ type }) => type))].sort();
  return types
    .map((type) => `${type} ${score(pages.filter((page) => page.type === type))}`)
    .join(", ");
}

function score(pages: Scored[]): string {
  return `${meanF1(pages).toFixed(3)} of ${pages.length}`;
}

function meanF1(pages: Scored[]): number {
  return pages.reduce((sum, { f1 }) => sum + f1, 0) / pages.length;
}

function wordsIn(text: string): string[] {
  return text.toLowerCase().match(/[\p{L}\p{N}_]+/gu) ?? [];
}

function f1Of(found: string[], wanted: string[]): number {
  const unmatched = new Map<string, number>();
  for (const word of wanted) unmatched.set(word, (unmatched.get(word) ?? 0) + 1);
  let shared = 0;
  for (const word of found) {
    const left = unmatched.get(word) ?? 0;
    if (left > 0) shared++;
    unmatched.set(word, left - 1);
  }
  const total = found.length + wanted.length;
  return total === 0 ? 1 : (2 * shared) / total;
}
