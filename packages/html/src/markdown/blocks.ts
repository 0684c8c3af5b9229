/** Every line repeats the marks of all that it is in, so anything deeper is written at this depth. */
const MAX_NESTING = 32;

export interface List {
  /** The number of the next item, if they have numbers. */
  next?: number;
  isReversed?: boolean;
  /** What follows the number, or the bullet. It is chosen when the first item is written. */
  sign?: string;
  lastItem?: Container;
}

/** A quote, or the item of a list. */
export interface Container {
  list?: List;
  number?: number;
  /** What goes before each line but the first. It is set when the first is written. */
  indent?: string;
}

/** Lays finished blocks out, inside their quotes and lists. A container with none leaves no trace. */
export class Blocks {
  readonly #lines: string[] = [];
  readonly #open: Container[] = [];
  /** The containers of the last block. */
  #previous: Container[] = [];
  #checkbox = "";

  /** Gives the function that closes it. */
  open(container: Container): () => void {
    if (this.#open.length === MAX_NESTING) return () => {};
    this.#open.push(container);
    return () => {
      this.#open.pop();
      this.#checkbox = "";
    };
  }

  /** Opens an item again, if nothing has been written since. */
  reopen(item: Container | undefined): (() => void) | undefined {
    return item && this.#previous[this.#open.length] === item ? this.open(item) : undefined;
  }

  /** Makes a task of the item that is about to begin. */
  addCheckbox(isChecked: boolean): void {
    const item = this.#open.at(-1);
    if (item?.list && !item.indent) this.#checkbox = isChecked ? "[x] " : "[ ] ";
  }

  addParagraph(text: string): void {
    if (text) this.add(this.#open.at(-1)?.list ? this.#checkbox + text : text);
  }

  addRule(): void {
    // After a bullet, three more hyphens would make a rule of the whole line.
    this.add(this.#open.length > 0 ? "***" : "---");
  }

  add(block: string): void {
    if (!block) return;
    const begun = this.#open.filter(({ indent }) => indent);
    let prefix = indentOf(begun);
    if (this.#lines.length > 0 && !this.#followsClosely(begun.length)) {
      this.#lines.push(prefix.trimEnd());
    }
    for (let depth = begun.length; depth < this.#open.length; depth++) prefix += this.#begin(depth);

    const indent = indentOf(this.#open);
    for (const line of block.split("\n")) {
      this.#lines.push(line ? prefix + line : prefix.trimEnd());
      prefix = indent;
    }
    this.#previous = [...this.#open];
    this.#checkbox = "";
  }

  toString(): string {
    return this.#lines.join("\n");
  }

  /** No blank line goes between items, or before an inner list that may interrupt a paragraph. */
  #followsClosely(depth: number): boolean {
    const { list, number = 1 } = this.#open[depth] ?? {};
    if (!list) return false;
    return this.#previous[depth]?.list === list || (!!this.#open[depth - 1]?.list && number === 1);
  }

  /** Gives the mark with which a container begins. */
  #begin(depth: number): string {
    const container = this.#open[depth]!;
    const { list, number } = container;
    if (!list) return (container.indent = "> ");
    // Two lists in a row would be read as one, if they had the same sign.
    const [usual, other] = number === undefined ? ["-", "+"] : [".", ")"];
    const above = this.#previous[depth - 1] === this.#open[depth - 1] && this.#previous[depth];
    list.sign ??= above && above.list?.sign === usual ? other : usual;
    const mark = `${number ?? ""}${list.sign} `;
    container.indent = " ".repeat(mark.length);
    return mark;
  }
}

function indentOf(containers: Container[]): string {
  return containers.map(({ indent }) => indent).join("");
}
