import type { RequestError } from "../request/request-error.js";
import type { Request } from "../request/request.js";
import type { Response } from "../response/response.js";

/** Why a request was left out on purpose. */
export type SkipReason =
  | "duplicate"
  | "offsite"
  | "robots"
  | "maxDepth"
  | "maxPagesPerDomain"
  | "acceptTypes"
  | "unchanged"
  | "trap"
  | "failedBefore";

/** What `spider.on()` can listen to, and what each listener is given. */
export interface SpiderEvents<Item = any> {
  /** A request was written to the socket. */
  request: Request;
  /** A response arrived, whatever its status. */
  response: Response;
  /** An item reached the outputs. */
  item: Item;
  /** `onItem`, `itemSchema` or a pipeline turned an item away. */
  itemDropped: { item: unknown; reason: string };
  /** A request was left out on purpose. */
  skipped: { request: Request; reason: SkipReason };
  /** A request failed for good, or its callback threw. */
  failed: RequestError;
}
