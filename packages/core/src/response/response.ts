import {
  type CheerioAPI,
  decode,
  type DocumentSource,
  type Format,
  formatOf,
  loadCheerio,
  mainOf,
  outputEncoding,
  parseDocument,
  type Selector,
  type SelectorList,
  sniffEncoding,
  type XpathOptions,
} from "@crawl/html";
import { scriptDataOf } from "../data/script-data.js";
import { structuredDataOf } from "../data/structured-data.js";
import { type Base, baseOf } from "../links/base.js";
import { extractLinks, type Link, type LinkOptions } from "../links/extract.js";
import type { Page } from "../links/page.js";
import { resolve } from "../links/resolve.js";
import { type Followable, followLink, followLinks } from "../links/follow.js";
import { contentTypeOf, type HeaderRecord, toHeaderRecord, toHeaders } from "./header-record.js";
import { jsonLdOf } from "./json-ld.js";
import { parseJsonBody } from "./json.js";
import type { Reader } from "./reader.js";
import { redactUrl } from "../checks/redact.js";
import { withoutLogin } from "../request/login.js";
import type { RequestRecord } from "../request/request-record.js";
import type { RequestOptions } from "../request/request-options.js";
import { recordOf, Request } from "../request/request.js";
import { type FormChoice, submitForm, type SubmitOptions } from "../forms/submit.js";

/** A file that `saveTo` has written. */
export interface SavedFile {
  /** It is relative if `saveTo` was. */
  readonly path: string;
  readonly bytes: number;
  /** In hexadecimal. */
  readonly sha256: string;
}

/** What `new Response()` takes after the URL. */
export interface ResponseInit<Meta = any> {
  /** Default `200`. */
  status?: number;
  /** Default: none. */
  headers?: Headers | HeaderRecord;
  /** Bytes are decoded as a download would be. Default: empty. */
  body?: Uint8Array | string;
  /** Default: a plain request for the URL. */
  request?: Request<Meta>;
  /** Default: none. */
  fetched?: readonly Response[];
  /** Default: none. */
  screenshot?: Uint8Array;
  /** Default: none. */
  file?: SavedFile;
}

/** The `fetched` of every page that was not rendered. */
const NOT_RENDERED: readonly Response[] = Object.freeze([]);

/** The response's headers, without the cost of building `Headers`. */
export let headerRecordOf: (response: Response) => HeaderRecord;
/** Whether its body is HTML, whatever it is labelled. */
export let isHtml: (response: Response) => boolean;
/** Tells a response which crawl reads it. */
export let noteReader: (response: Response, reader: Reader) => void;
/** Tells a response what its request was before any middleware, whose changes links must not inherit. */
export let noteAsked: (response: Response, asked: RequestRecord) => void;

/** Tells a response where to ask for the index of its body, before making one. */
export let offerIndex: (response: Response, takeIndex: DocumentSource["takeIndex"]) => void;

/** A downloaded page. Its text and its tree are made on first use. */
export class Response<Meta = any> {
  /** The URL that gave this response, after any redirects. It holds no `user:password@`. */
  readonly url: string;
  /** The HTTP status. */
  readonly status: number;
  /** The body, decompressed. */
  readonly body: Uint8Array;
  /** The request that it answers. After redirects, the last one. */
  readonly request: Request<Meta>;
  /** Of a rendered page: the answer to each fetch or XHR that it made, in the order of asking. */
  readonly fetched: readonly Response[];
  /** A PNG of the page, if it was rendered with `screenshot`. */
  readonly screenshot: Uint8Array | undefined;
  /** Where `saveTo` has put the body, which is then empty. */
  readonly file: SavedFile | undefined;

  readonly #headerRecord: HeaderRecord;
  #headers: Headers | undefined;
  #knownFormat: Format | undefined;
  #encoding: string | undefined;
  #text: string | undefined;
  #root: Selector | undefined;
  #cheerio: CheerioAPI | undefined;
  #base: Base | undefined;
  #knownPage: Page | undefined;
  #reader: Reader | undefined;
  #hasReadJsonLd = false;
  #asked: RequestRecord | undefined;
  #takeIndex: DocumentSource["takeIndex"];

  static {
    noteReader = (response, reader) => void (response.#reader = reader);
    headerRecordOf = (response) => response.#headerRecord;
    isHtml = (response) => response.#format === "html";
    noteAsked = (response, asked) => void (response.#asked = asked);
    offerIndex = (response, takeIndex) => void (response.#takeIndex = takeIndex);
  }

  /** Makes a response by hand, for middleware that answers a request itself. */
  constructor(
    url: string,
    {
      status = 200,
      headers = {},
      body = "",
      request,
      fetched = NOT_RENDERED,
      screenshot,
      file,
    }: ResponseInit<Meta> = {},
  ) {
    this.url = withoutLogin(url);
    this.status = status;
    this.body = typeof body === "string" ? Buffer.from(body) : body;
    this.request = request ?? new Request(url);
    this.fetched = fetched;
    this.screenshot = screenshot;
    this.file = file;
    this.#headerRecord = toHeaderRecord(headers);
    if (typeof body === "string") this.#encoding = "utf-8";
  }

  /** The headers as they came. */
  get headers(): Headers {
    return (this.#headers ??= toHeaders(this.#headerRecord));
  }

  /** The `meta` of the request. */
  get meta(): Meta {
    return this.request.meta;
  }

  /** The encoding that a browser would read the body in, such as `"utf-8"`. */
  get encoding(): string {
    this.#encoding ??= sniffEncoding(this.body, this.#contentType, recordOf(this.request).encoding);
    return this.#encoding;
  }

  /** The body, decoded in `encoding`. */
  get text(): string {
    return (this.#text ??= decode(this.body, this.encoding));
  }

  /** The page in cheerio. Changes made through it are invisible to `css()` and `xpath()`. */
  get $(): CheerioAPI {
    return (this.#cheerio ??= loadCheerio(this.#source));
  }

  /** The body, as JSON. An integer past 2^53 is a BigInt. If it is not JSON, the error says what it is. */
  json<Value = any>(): Value {
    return parseJsonBody(this.text, this.status, this.#contentType);
  }

  /** The objects in the page's JSON-LD, with lists and `@graph`s flattened. */
  jsonLd<Value = any>(): Value[] {
    const log = this.#hasReadJsonLd ? undefined : this.#reader?.log;
    this.#hasReadJsonLd = true;
    return jsonLdOf(this.#document, (message) => log?.warn({ url: redactUrl(this.url) }, message));
  }

  /** The page's JSON-LD and microdata, in one shape. With a type, its objects at any depth. */
  structuredData<Value = any>(type?: string): Value[] {
    return structuredDataOf(this.#document, this.jsonLd(), type);
  }

  /** The value that follows a marker in a script, or fills the script with that id. No code is run. */
  scriptData<Value = any>(marker: string | RegExp): Value | undefined {
    const isMarkup = this.#page.isMarkup();
    return scriptDataOf(isMarkup ? this.#document : this.text, marker) as Value | undefined;
  }

  /** The main content, less menus, banners and footers. The page itself is not changed. */
  main(): Selector {
    return mainOf(this.#document);
  }

  /** Selects by CSS. The query may end in `::text` or `::attr(name)`. */
  css(query: string): SelectorList {
    return this.#document.css(query);
  }

  /** Selects by XPath 1.0. */
  xpath(query: string, options?: XpathOptions): SelectorList {
    return this.#document.xpath(query, options);
  }

  /** The absolute URL of a link on this page, or `undefined` if there is no link. */
  urljoin(href: string): string;
  urljoin(href: string | null | undefined): string | undefined;
  urljoin(href: string | null | undefined): string | undefined {
    // A broken address on one page is kept as it is, so that it does not cost the whole item.
    return href === undefined || href === null ? undefined : (resolve(href, this.#page) ?? href);
  }

  /** The page's distinct links, filtered by address, by text or by where they are. */
  links(options: LinkOptions = {}): Link[] {
    return extractLinks(this.#page, options);
  }

  /** A request for a link. A missing or unusable link gives `undefined`, which is safe to yield. */
  follow<Next = any>(link: Followable, options?: RequestOptions<Next>): Request<Next> | undefined {
    return followLink(this.#page, link, options);
  }

  /** A request for each distinct, usable link. A lone string is always CSS. */
  followAll<Next = any>(
    links: string | Iterable<Followable> | null | undefined,
    options?: RequestOptions<Next>,
  ): Request<Next>[] {
    const isList = typeof links === "string" || Symbol.iterator in Object(links);
    return followLinks(this.#page, isList ? links! : [links as Followable], options);
  }

  /** The request that a browser would send for a form, chosen by CSS. Default: the first form. */
  submit<Next = any>(form: FormChoice = "form", options: SubmitOptions<Next> = {}): Request<Next> {
    return submitForm(this.#page, form, options);
  }

  [Symbol.for("nodejs.util.inspect.custom")](): string {
    return `Response <${this.status} ${this.url}>`;
  }

  get #contentType(): string | undefined {
    return contentTypeOf(this.#headerRecord);
  }

  get #format(): Format {
    return (this.#knownFormat ??= formatOf(this.body, this.#contentType));
  }

  get #source(): DocumentSource {
    const { body, encoding } = this;
    const xml = this.#format === "xml";
    return { body, encoding, xml, text: () => this.text, takeIndex: this.#takeIndex };
  }

  get #document(): Selector {
    return (this.#root ??= parseDocument(this.#source, (href) => resolve(href, this.#page)));
  }

  get #page(): Page {
    return (this.#knownPage ??= {
      url: this.url,
      isRendered: this.fetched !== NOT_RENDERED,
      request: () => this.#asked ?? recordOf(this.request),
      userAgent: () => this.#reader?.userAgentOf(recordOf(this.request)),
      headerLines: (name) => [this.#headerRecord[name] ?? []].flat(),
      root: () => this.#document,
      isMarkup: () => this.#format === "html" || this.#format === "xml",
      base: () => (this.#base ??= baseOf(this.url, this.#baseHref())),
      outputEncoding: () => (this.#format === "html" ? outputEncoding(this.encoding) : "utf-8"),
    });
  }

  #baseHref(): string | undefined {
    // Most pages have no <base>, and searching the text for one is cheaper than parsing the page.
    if (this.#format !== "html" || !(this.#root || /<base\s/i.test(this.text))) return undefined;
    return this.css("base::attr(href)").get();
  }
}
