const FORMULA_START = /^(?:[\t\r]|\s*[=+\-@＝＋－＠])/;

/** These begin with a sign, but have no name to call or look up, and nothing to work out. */
const HARMLESS = [
  // An amount, grouped in any country's way: -1,234.50, -.5, -5%, -$5, -1 234,50 €, -1e-7.
  /^ *[+-][\p{Sc}\p{Zs}\d.,'’]*(?:(?<=\d)[eE][+-]?\d+|%)?$/u,
  // A telephone number. The space after its country code makes it no sum, unlike +1-202-555-0100.
  /^\+\d{1,3} \(?\d[\d ().-]*$/,
];

/** Whether a spreadsheet would compute or run a cell with this text. */
export function isFormula(text: string): boolean {
  return FORMULA_START.test(text) && !HARMLESS.some((pattern) => pattern.test(text));
}
