import { escapeLabel } from "./escape.js";
import type { Piece } from "./piece.js";
import { writePieces } from "./write-pieces.js";

/** An element that changes how the text inside it is written. */
export type Style = { kind: "**" | "*" | "~~" | "code" } | { kind: "link"; address: string };

/**
 * Gathers the inline content of one block after another. A style is opened only when there is
 * something to show in it, so none is empty, begins with a space, or reaches across two blocks.
 */
export class Phrase {
  #pieces: Piece[] = [];
  /** The styles of the elements that we are in, outermost first. Code is kept apart. */
  readonly #styles: Style[] = [];
  #code: Style | undefined;
  /** The styles that have been opened among the pieces, and where. */
  readonly #opened: { style: Style; at: number }[] = [];
  #lastCode: Style | undefined;
  /** What goes before the next thing that is shown. */
  #gap: "" | " " | "\n" = "";

  get endsInBreak(): boolean {
    return this.#gap === "\n";
  }

  get endsInDigit(): boolean {
    return !this.#gap && /\d/.test(this.#pieces.at(-1)?.text.at(-1) ?? "");
  }

  /** Gives the function that ends the style, unless it would change nothing. */
  begin(style: Style): (() => void) | undefined {
    if (this.#styles.some(({ kind }) => kind === style.kind)) return undefined;
    if (this.#code && style.kind !== "link") return undefined;
    if (style.kind === "code") {
      this.#code = style;
      return () => (this.#code = undefined);
    }
    this.#styles.push(style);
    return () => this.#styles.pop();
  }

  addText(data: string): void {
    const spaced = data.replace(/\s{2,}|[^\S ]/g, " ");
    const text = spaced.trim();
    if (spaced.startsWith(" ")) this.addSpace();
    if (!text) return;
    this.#show(this.#code ? "code" : "text", text);
    if (spaced.endsWith(" ")) this.addSpace();
  }

  addImage(description: string, address: string, { isFallback }: { isFallback: boolean }): void {
    const image = `![${escapeLabel(description.replace(/\s+/g, " ").trim())}](${address})`;
    if (!isFallback || this.#pieces.at(-1)?.text !== image) this.#show("image", image);
  }

  addSpace(): void {
    this.#gap ||= " ";
  }

  addBreak(): void {
    this.#gap = "\n";
  }

  /** The Markdown of all that has been added since the last call. */
  take({ inCell = false } = {}): string {
    if (this.#pieces.length === 0) return "";
    this.#closeDownTo(0);
    const pieces = this.#pieces;
    this.#pieces = [];
    return writePieces(pieces, { inCell });
  }

  #show(kind: Piece["kind"], text: string): void {
    const kept = this.#countLastingStyles();
    this.#closeDownTo(kept);
    const previous = this.#pieces.at(-1);
    if (previous && this.#gap === "\n") this.#push("break", "  \n");
    else if (previous && this.#gap) {
      const isOneSpan = kind === "code" && previous.kind === "code" && kept === this.#styles.length;
      this.#push(isOneSpan && this.#lastCode === this.#code ? "code" : "text", " ");
    }
    for (const style of this.#styles.slice(kept)) {
      if (style.kind === "link") this.#push("linkStart", "[");
      else this.#push("opener", style.kind);
      this.#opened.push({ style, at: this.#pieces.length - 1 });
    }
    this.#push(kind, text);
    this.#lastCode = this.#code;
    this.#gap = "";
  }

  /** Emphasis that touches more of its kind goes on, as in `<b>a</b><b>b</b>`. */
  #countLastingStyles(): number {
    let count = 0;
    for (const opened of this.#opened) {
      const style = this.#styles[count];
      const goesOn = !this.#gap && style?.kind === opened.style.kind && style.kind !== "link";
      if (style !== opened.style && !goesOn) break;
      opened.style = style!;
      count++;
    }
    return count;
  }

  #closeDownTo(count: number): void {
    while (this.#opened.length > count) {
      const { style, at } = this.#opened.pop()!;
      this.#pieces[at]!.closer = this.#pieces.length;
      if (style.kind === "link") this.#push("linkEnd", `](${style.address})`);
      else this.#push("closer", style.kind);
    }
  }

  #push(kind: Piece["kind"], text: string): void {
    const last = this.#pieces.at(-1);
    const inLink = this.#opened.some(({ style }) => style.kind === "link");
    if ((kind === "text" || kind === "code") && last?.kind === kind) last.text += text;
    else this.#pieces.push({ kind, text, inLink });
  }
}
