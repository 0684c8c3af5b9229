import type { Logger } from "pino";
import type { RequestRecord } from "../request/request-record.js";

/** What a response needs to know of the crawl that reads it. */
export interface Reader {
  /** Where to report what it cannot read. */
  readonly log: Pick<Logger, "warn">;
  /** The name under which a request goes, to which a page may address its directives. */
  userAgentOf(request: RequestRecord): string;
}
