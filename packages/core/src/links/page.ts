import type { Selector } from "../selectors/selector.js";

/** What links and forms need to know of their page. Each method costs something on first use. */
export interface Page {
  readonly url: string;
  readonly depth: number;
  root(): Selector;
  /** What relative links are resolved against. */
  baseUrl(): string;
  /** The encoding of queries and of submitted forms. */
  outputEncoding(): string;
}
