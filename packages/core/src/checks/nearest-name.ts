import leven from "leven";

/** What a name has in common with its snake_case, kebab-case and wrong-case spellings. */
export function foldName(name: string): string {
  return name.replaceAll(/[_-]/g, "").toLowerCase();
}

/** The known name of which this one is a misspelling, if any. */
export function nearestName(name: string, known: readonly string[]): string | undefined {
  const folded = foldName(name);
  return known
    .map((candidate) => ({ candidate, slips: countSlips(folded, foldName(candidate)) }))
    .filter(({ candidate, slips }) => slips <= (candidate.length < 10 ? 1 : 2))
    .sort((a, b) => a.slips - b.slips)[0]?.candidate;
}

/** Two letters that changed places are one slip of the fingers, though two edits. */
function countSlips(typed: string, meant: string): number {
  const edits = leven(typed, meant);
  return edits === 2 && sortLetters(typed) === sortLetters(meant) ? 1 : edits;
}

function sortLetters(word: string): string {
  return word.split("").sort().join("");
}
