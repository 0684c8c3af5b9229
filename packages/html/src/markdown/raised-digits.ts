const PLAIN = "0123456789+-−";
const FORMS = { sup: "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻", sub: "₀₁₂₃₄₅₆₇₈₉₊₋₋" };

/** A whole number in Unicode's raised or lowered digits, since Markdown has no form for them. */
export function raisedDigits(text: string, place: "sup" | "sub"): string | undefined {
  if (!/^[-+−]?\d+\s*$/.test(text)) return undefined;
  return text.replace(/\S/g, (sign) => FORMS[place][PLAIN.indexOf(sign)]!);
}
