import { Spider } from "../spider/spider.js";

/** Those of the user's own classes, from the spider's down to the one that extends ours. */
export function prototypesOf(object: object): object[] {
  const prototype = Object.getPrototypeOf(object);
  return prototype && prototype !== Spider.prototype ? [prototype, ...prototypesOf(prototype)] : [];
}

/**
 * The text of a spider's classes. A name cannot tell a slip from a member of the user's own, but
 * this can: nothing reads a slip.
 */
export class OwnCode {
  readonly #text: string;
  /** A pattern for what may stand before the dot of a member. */
  readonly #owner: string;

  constructor(spider: Spider, moreText = "") {
    const classes = prototypesOf(spider).map(({ constructor }) => constructor);
    const texts = classes.map((each) => Function.prototype.toString.call(each));
    this.#text = [...texts, moreText].join("\n");
    const names = classes.map(({ name }) => name).filter((name) => isWord(name));
    this.#owner = `(?:${["this", "spider", "constructor", ...names].join("|")})`;
  }

  /** Whether it uses a member, or one key of it. Handing the member on whole uses every key. */
  reads(member: string, key?: string): boolean {
    if (!isWord(member)) return false;
    const access = String.raw`${this.#owner}\??\.${member}\b(?!\s*=[^=])`;
    if (this.#has(String.raw`${unpacking(member)}${this.#owner}\b(?!\.)`)) return true;
    if (key === undefined) return this.#has(access);
    const word = key.replaceAll(/\W/g, ".");
    return (
      this.#has(String.raw`${access}[!?]?(?:\.${word}\b|\[["']${word}["'])`) ||
      this.#has(unpacking(word) + access) ||
      this.#has(String.raw`(?<!\}\s*=\s*)${access}(?![!?]?\.\w|\[["'])`)
    );
  }

  #has(pattern: string): boolean {
    return new RegExp(pattern).test(this.#text);
  }
}

/** Matches `{ a, name } = `. */
function unpacking(name: string): string {
  return String.raw`\b${name}\b[^{};]*\}\s*=\s*`;
}

function isWord(name: unknown): boolean {
  return typeof name === "string" && /^\w+$/.test(name);
}
