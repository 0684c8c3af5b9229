import type { Selector } from "@crawl/html";
import type { Base } from "./base.js";
import type { RequestRecord } from "../request/request-record.js";

/** What links and forms need to know of their page. The methods do their work on first use. */
export interface Page {
  readonly url: string;
  readonly isRendered: boolean;
  /** The request that led to it. */
  request(): RequestRecord;
  /** The `User-Agent` that asked for it, unless no crawl did. */
  userAgent(): string | undefined;
  headerLines(name: string): string[];
  root(): Selector;
  isMarkup(): boolean;
  base(): Base;
  /** The encoding of queries and of submitted forms. */
  outputEncoding(): string;
}
