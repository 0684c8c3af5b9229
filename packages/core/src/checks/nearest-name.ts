import leven from "leven";

/** One spelling for `download_delay`, `download-delay` and `downloadDelay`, to compare them by. */
export function foldName(name: string): string {
  return name.replaceAll(/[_-]/g, "").toLowerCase();
}

/** The known name that is one typo away, or two for a name of ten letters or more. */
export function nearestName(name: string, known: readonly string[]): string | undefined {
  const folded = foldName(name);
  return known
    .map((candidate) => ({ candidate, typos: countTypos(folded, foldName(candidate)) }))
    .filter(({ candidate, typos }) => typos <= (candidate.length < 10 ? 1 : 2))
    .sort((a, b) => a.typos - b.typos)[0]?.candidate;
}

/** The edit distance, except that two swapped letters count as one typo. */
function countTypos(typed: string, meant: string): number {
  const edits = leven(typed, meant);
  return edits === 2 && sortLetters(typed) === sortLetters(meant) ? 1 : edits;
}

function sortLetters(word: string): string {
  return word.split("").sort().join("");
}
