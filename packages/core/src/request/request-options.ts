import type { Duration } from "../checks/duration.js";
import type { RenderOptions } from "./render-options.js";
import type { Callback, Errback } from "./request.js";

type Scalar = string | number | boolean | bigint;
/** Names and values for a query or a form. An array repeats its name; `undefined` leaves it out. */
export type Fields =
  | URLSearchParams
  | Record<string, Scalar | readonly Scalar[] | null | undefined>;

/** What `new Request()`, `follow()` and `followAll()` take after the URL. */
export interface RequestOptions<Meta = any> {
  /** Default `"GET"`, or `"POST"` if there is a body. */
  method?: string;
  /** Sent on top of the spider's `headers`. */
  headers?: Headers | Record<string, string>;
  /** What to ask for: `"json"`, or any value of the `Accept` header. */
  accept?: "json" | `${string}/${string}`;
  /** Added to the URL's query. */
  query?: Fields;
  /** A body sent as it is. */
  body?: string | Uint8Array;
  /** A body sent as JSON, with BigInts as bare integers. The request then asks for JSON too. */
  json?: unknown;
  /** A body sent as a URL-encoded form. */
  form?: Fields;
  /** A method of the spider, or its name. Default `parse`, or none with `saveTo`. */
  callback?: Callback<Meta> | string;
  /** Gets the error if the request fails for good. Default `onError`. */
  errback?: Errback<Meta> | string;
  /** Your own data, which comes back as `response.meta`. */
  meta?: Meta;
  /** Higher goes first. Default `0`. */
  priority?: number;
  /** Fetch it even if it has been seen. */
  dontFilter?: boolean;
  /** `true` retries even a POST; `false` never retries. */
  retry?: boolean;
  /** Replaces the spider's `timeout`. */
  timeout?: Duration;
  /** Replaces the spider's `maxResponseSize`. */
  maxResponseSize?: number;
  /** Replaces the spider's `acceptTypes`. */
  acceptTypes?: readonly string[];
  /** Replaces the spider's `handleStatuses`. */
  handleStatuses?: readonly number[];
  /** Read the response in this encoding, whatever it declares. */
  encoding?: string;
  /** Replaces the spider's `proxy`. */
  proxy?: string | false;
  /** The name of a separate cookie jar, or `false` for none. */
  cookieJar?: string | false;
  /** Run the page's scripts in a browser, and give the finished DOM. Replaces the spider's `rendering`. */
  render?: boolean | RenderOptions;
  /** Stream the body to disk: into a folder, which ends in a slash, or to the path of one file. */
  saveTo?: string;
  /** When the page last changed, as a sitemap gives it. An `incremental` crawl compares it. */
  lastmod?: string;
  /** Says what the request is for, so that a base class or middleware need not use `meta`. */
  label?: string;
}
