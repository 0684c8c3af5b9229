import { Spider } from "../spider/spider.js";

/** The prototypes of the user's classes, from the spider's own to the one that extends `Spider`. */
export function prototypesOf(object: object): object[] {
  const prototype = Object.getPrototypeOf(object);
  return prototype && prototype !== Spider.prototype ? [prototype, ...prototypesOf(prototype)] : [];
}

/**
 * The source of a spider's classes. A field named `delay` may be a misnamed setting or the user's
 * own. If this code reads it, it is the user's own.
 */
export class OwnCode {
  readonly #text: string;
  /** A pattern for the ways to refer to the spider, such as `this` in `this.delay`. */
  readonly #owner: string;

  constructor(spider: Spider, moreText = "") {
    const classes = prototypesOf(spider).map(({ constructor }) => constructor);
    const texts = classes.map((each) => Function.prototype.toString.call(each));
    this.#text = [...texts, moreText].join("\n");
    const names = classes.map(({ name }) => name).filter((name) => isWord(name));
    this.#owner = `(?:${["this", "spider", "constructor", ...names].join("|")})`;
  }

  /** Whether the code reads a member, or one key of it. Passing it on whole reads every key. */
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
