// A page's text must stay text. It is escaped only where Markdown would act on it, to stay readable.

const ALWAYS = /[\\`*[\]<~]/;
const ENTITY = /&(?=#?\w+;)/g;
/** Inside a word, as in `snake_case`, it means nothing. */
const UNDERSCORE = /(?<![a-z\d])_|_(?![a-z\d])/;
/** GitHub makes links of bare addresses. */
const BARE_ADDRESS = /(?<=https?|ftp):(?=\/\/)|(?<=www)\.|(?<=[\w.+-])@(?=[\w.-])/;

const anyOf = (...patterns: RegExp[]): RegExp =>
  new RegExp(patterns.map(({ source }) => source).join("|"), "gi");
const IN_TEXT = anyOf(ALWAYS, ENTITY, UNDERSCORE, BARE_ADDRESS);
/** A link holds no other link, but `[^` would begin a footnote. */
const IN_LABEL = anyOf(ALWAYS, ENTITY, UNDERSCORE, /^\^/);

export function escapeText(text: string): string {
  return text.replace(IN_TEXT, "\\$&");
}

/** For what stands between the brackets of a link or an image. */
export function escapeLabel(text: string): string {
  return text.replace(IN_LABEL, "\\$&");
}

/** For a line that would begin a heading, a quote or a list, or underline the line above. */
export function escapeLineStart(line: string): string {
  return line.replace(/^(?:[#>+=|:-]|(\d{1,9})([.)])(?= |$))/, (found, digits, end) =>
    digits ? `${digits}\\${end}` : `\\${found}`,
  );
}

/** Hashes at the end of a heading would be taken for its closing marks. */
export function escapeHeadingEnd(line: string): string {
  return line.replace(/(?<=^| )#+$/, "\\$&");
}

export function escapeCell(line: string): string {
  return line.replaceAll("|", "\\|");
}

export function escapeAddress(url: string): string {
  const escaped = url
    .replace(/[\s\p{Cc}<>]/gu, encodeURIComponent)
    .replace(/[\\`]/g, "\\$&")
    .replace(ENTITY, "&amp;");
  const hasOnlyPairs = !/[()]/.test(escaped.replace(/\([^()]*\)/g, ""));
  return hasOnlyPairs ? escaped : escaped.replace(/[()]/g, "\\$&");
}
