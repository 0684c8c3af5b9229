import type { WriteStream } from "node:tty";

const ERASE_BELOW = "\r\x1b[J";
const ERASE_REST_OF_LINE = "\x1b[K";
const [WRAP_OFF, WRAP_ON] = ["\x1b[?7l", "\x1b[?7h"];

/**
 * Lines that stay at the foot of a terminal, below whatever else the process writes there.
 *
 * The cursor rests on an empty line above them, so "erase below" removes them even after a resize
 * has rewrapped them. log-update counts lines instead, and leaves some behind. No terminal mode
 * stays changed between frames, so a killed process has nothing to restore.
 */
export class Footer {
  readonly #terminal: WriteStream;
  readonly #write: (text: string) => void;
  readonly #restores: (() => void)[];
  #lines: readonly string[] = [];
  #isShown = false;
  #isMidLine = false;
  #redraw: NodeJS.Immediate | undefined;

  /** `others` are the other streams that lead to the same terminal. */
  constructor(terminal: WriteStream, others: readonly WriteStream[]) {
    this.#terminal = terminal;
    this.#write = terminal.write.bind(terminal);
    this.#restores = [terminal, ...others].map((stream) => this.#intercept(stream));
  }

  show(lines: readonly string[]): void {
    this.#lines = lines;
    // Drawing in the middle of an unfinished line would overwrite it.
    if (this.#isMidLine || lines.length === 0) return this.#erase();
    const body = lines.map((line) => `\r\n${line}${ERASE_REST_OF_LINE}`).join("");
    const back = `\x1b[J\r\x1b[${lines.length}A`;
    this.#write(`${WRAP_OFF}\r${ERASE_REST_OF_LINE}${body}${back}${WRAP_ON}`);
    this.#isShown = true;
  }

  close(): void {
    clearImmediate(this.#redraw);
    this.#erase();
    for (const restore of this.#restores.splice(0)) restore();
  }

  #erase(): void {
    if (this.#isShown && this.#terminal.writable) this.#write(ERASE_BELOW);
    this.#isShown = false;
  }

  /** Erases the footer before each write to the stream, a spider's `console.log` included. */
  #intercept(stream: WriteStream): () => void {
    const { write } = stream;
    stream.write = (chunk: string | Uint8Array, ...rest: any[]) => {
      this.#erase();
      const last = chunk.at(-1);
      if (last !== undefined) this.#isMidLine = last !== "\n" && last !== 0x0a;
      this.#redraw ??= setImmediate(() => {
        this.#redraw = undefined;
        this.show(this.#lines);
      });
      return write.call(stream, chunk, ...rest);
    };
    return () => void (stream.write = write);
  }
}
