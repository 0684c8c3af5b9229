import { buildRecord } from "./build-record.js";
import { withLoginOf, withoutLogin } from "./login.js";
import type { RequestError } from "./request-error.js";
import type { RequestOptions } from "./request-options.js";
import type { Handler, RequestRecord } from "./request-record.js";
import type { Response } from "../response/response.js";

type Yielded<Item> = Item | Request | null | undefined;
type Results<Item> = Yielded<Item> | Iterable<Yielded<Item>> | AsyncIterable<Yielded<Item>> | void;

/** What a callback gives: items and requests, from a generator or a function, sync or async. */
export type Yields<Item = any> = Results<Item> | Promise<Results<Item>>;

export type Callback<Meta = any> = (response: Response<Meta>) => unknown;
export type Errback<Meta = any> = (error: RequestError<Meta>) => unknown;

// These two are set in Request's static block, where its private fields are in reach.
/** The request's own record, with any changes made through `headers`. */
export let recordOf: (request: Request) => RequestRecord;
/** Wraps a record that is known to be valid, without copying or checking it. */
export let requestOf: (record: RequestRecord) => Request;

/** Carries a record from `requestOf` to the constructor, which has no parameter for it. */
let recordToWrap: RequestRecord | undefined;

/** A page to download, and what to do with it. */
export class Request<Meta = any> {
  readonly #record: RequestRecord;
  #headers: Headers | undefined;

  static {
    recordOf = (request) => {
      if (request.#headers) request.#record.headers = Object.fromEntries(request.#headers);
      return request.#record;
    };
    requestOf = (record) => {
      recordToWrap = record;
      return new Request(record.url);
    };
  }

  /** Throws a `TypeError` if the URL is not absolute http(s), or an option is wrong. */
  constructor(url: URL | string, options?: RequestOptions<Meta>) {
    this.#record = recordToWrap ?? buildRecord(url, options);
    recordToWrap = undefined;
  }

  /** Absolute, with any `query` added. Its `user:password@` is sent, but not shown here. */
  get url(): string {
    return withoutLogin(this.#record.url);
  }

  /** In upper case. */
  get method(): string {
    return this.#record.method ?? "GET";
  }

  /** This request's own headers. The spider's and the cookies are added when it is sent. */
  get headers(): Headers {
    return (this.#headers ??= new Headers(this.#record.headers));
  }

  /** The bytes to send, whether they were given as `body`, `json` or `form`. */
  get body(): Uint8Array | undefined {
    return this.#record.body;
  }

  /** What gets the response, if not `parse`. */
  get callback(): Handler | undefined {
    return this.#record.callback;
  }

  /** What gets the error, if not `onError`. */
  get errback(): Handler | undefined {
    return this.#record.errback;
  }

  /** Yours alone: the framework keeps nothing here. */
  get meta(): Meta {
    return (this.#record.meta ??= {});
  }

  /** A tag that says what the request is for, if it was given one. */
  get label(): string | undefined {
    return this.#record.label;
  }

  /** Higher goes first. */
  get priority(): number {
    return this.#record.priority ?? 0;
  }

  /** Whether it is fetched even if it has been seen. */
  get dontFilter(): boolean {
    return this.#record.dontFilter ?? false;
  }

  /** How many links lie between a start request and this one. */
  get depth(): number {
    return this.#record.depth ?? 0;
  }

  /** The URLs that redirected here, the first one first. */
  get redirects(): readonly string[] {
    return this.#record.redirects?.map(withoutLogin) ?? [];
  }

  /** A copy with some options changed. `headers` are added to those it has. */
  replace({ url, ...options }: RequestOptions<Meta> & { url?: URL | string } = {}): Request<Meta> {
    const record = buildRecord(url ?? this.#record.url, options, recordOf(this));
    record.url = withLoginOf(this.#record.url, record.url);
    return requestOf(record);
  }

  [Symbol.for("nodejs.util.inspect.custom")](): string {
    return `Request <${this.method} ${this.url}>`;
  }
}
