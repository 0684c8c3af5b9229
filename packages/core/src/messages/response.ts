import { decode } from "../encoding/decode.js";
import { sniffEncoding } from "../encoding/sniff.js";
import { parseDocument, type Selector, type SelectorList } from "../selectors/selector.js";
import type { RequestOptions } from "./request-options.js";
import { recordOf, Request } from "./request.js";

/** Headers by lower-case name. One that was sent more than once is an array. */
export type HeaderRecord = Record<string, string | string[] | undefined>;

export interface ResponseInit<Meta = any> {
  /** Default `200`. */
  status?: number;
  headers?: Headers | HeaderRecord;
  body?: Uint8Array | string;
  /** Default: a plain request for the URL. */
  request?: Request<Meta>;
}

/** The response's headers, without the cost of building `Headers`. */
export let headerRecordOf: (response: Response) => HeaderRecord;

/** A downloaded page. Its text and its tree are made on first use. */
export class Response<Meta = any> {
  /** The URL that gave this response, after any redirects. */
  readonly url: string;
  readonly status: number;
  /** The body, decompressed. */
  readonly body: Uint8Array;
  readonly request: Request<Meta>;

  readonly #headerRecord: HeaderRecord;
  #headers: Headers | undefined;
  #encoding: string | undefined;
  #text: string | undefined;
  #root: Selector | undefined;

  static {
    headerRecordOf = (response) => response.#headerRecord;
  }

  constructor(
    url: string,
    { status = 200, headers = {}, body = "", request }: ResponseInit<Meta> = {},
  ) {
    this.url = url;
    this.status = status;
    this.body = typeof body === "string" ? Buffer.from(body) : body;
    this.request = request ?? new Request(url);
    this.#headerRecord =
      Symbol.iterator in headers ? Object.fromEntries(headers as Headers) : headers;
    if (typeof body === "string") this.#encoding = "utf-8";
  }

  get headers(): Headers {
    return (this.#headers ??= new Headers(this.#headerRecord as Record<string, string>));
  }

  /** The `meta` of the request. */
  get meta(): Meta {
    return this.request.meta;
  }

  /** The encoding that a browser would read the body in. */
  get encoding(): string {
    const contentType = [this.#headerRecord["content-type"]].flat().at(-1);
    return (this.#encoding ??= sniffEncoding(
      this.body,
      contentType,
      recordOf(this.request).encoding,
    ));
  }

  get text(): string {
    return (this.#text ??= decode(this.body, this.encoding));
  }

  json<Value = any>(): Value {
    return JSON.parse(this.text);
  }

  css(query: string): SelectorList {
    const { body, encoding } = this;
    this.#root ??= parseDocument({ body, encoding, text: () => this.text, xml: false });
    return this.#root.css(query);
  }

  urljoin(href: string): string {
    return new URL(href, this.url).href;
  }

  follow<Next = any>(
    href: string | undefined,
    options?: RequestOptions<Next>,
  ): Request<Next> | undefined {
    const url = href === undefined ? null : URL.parse(href, this.url);
    if (url?.protocol !== "http:" && url?.protocol !== "https:") return undefined;
    const request = new Request(url, options);
    Object.assign(recordOf(request), { depth: this.request.depth + 1, referer: this.url });
    return request;
  }

  followAll<Next = any>(css: string, options?: RequestOptions<Next>): Request<Next>[] {
    return this.css(css).flatMap((link) => this.follow(link.attrib.href, options) ?? []);
  }
}
