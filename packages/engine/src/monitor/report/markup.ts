type Part = Markup | string | number | false | undefined | readonly Part[];

/** HTML of our own. Nothing else reaches the page unescaped. */
export class Markup {
  constructor(readonly text: string) {}
}

/** A template whose values stay text, in content and in quoted attributes alike. */
export function markup(strings: TemplateStringsArray, ...parts: Part[]): Markup {
  const tidy = (text: string): string => text.replace(/\n\s*/g, "\n");
  return new Markup(strings.map((text, index) => tidy(text) + written(parts[index])).join(""));
}

function written(part: Part): string {
  if (part === undefined || part === false) return "";
  if (part instanceof Markup) return part.text;
  if (typeof part === "object") return part.map(written).join("");
  return (
    String(part)
      // These could hide text, or reorder what stands around it.
      .replace(/[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu, "\ufffd")
      .replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`)
  );
}
