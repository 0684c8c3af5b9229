import type { FailureKind, RenderOptions } from "@crawl/core";
import type { HeaderRecord } from "@crawl/core/internal";
import type { Cookie } from "../cookies/cookie.js";
import type { Recovery } from "../transport/transport.js";

/** Runs the scripts of pages. It has no network: whatever a page wants, it asks of its job. */
export interface Renderer {
  /** Rejects with a `RenderError`, with what the job's own methods threw, or with a `SetupError`. */
  render(job: RenderJob): Promise<RenderedPage>;
  /** Fails the pages that are open, and leaves no process behind. */
  close(): Promise<void>;
}

/** What `@crawl/browser` exports. It starts no browser until the first page. */
export type OpenRenderer = (options: { userAgent: string; warn(text: string): void }) => Renderer;

/** One page to render. */
export interface RenderJob extends Pick<RenderOptions, "waitFor" | "scroll" | "screenshot"> {
  readonly url: string;
  /** The page as it was served. */
  readonly document: PageAnswer;
  readonly act: ((page: unknown) => unknown) | undefined;
  /** Time in which one of its requests is held back does not count. */
  readonly timeoutMs: number;
  /** Pages of two identities never share a tab, since a tab remembers scripts. */
  readonly identity: string;
  readonly cookies: PageCookies;
  /** Gives nothing if the request is to fail in the page. Rejects if the page is to fail. */
  fetch(request: PageRequest): Promise<PageAnswer | undefined>;
  /** Whether markup has yet to be filled with content. */
  isShell(html: string): boolean;
}

/** A request that a page makes. Each hop of a redirect is another. */
export interface PageRequest {
  /** `page` is a new address for the page itself, and `data` is a fetch or an XHR. */
  readonly kind: "page" | "frame" | "data" | "preflight" | "script" | "asset";
  readonly url: string;
  readonly method: string;
  /** By lower-case name. */
  readonly headers: Readonly<Record<string, string>>;
  readonly body: Uint8Array | undefined;
  readonly signal: AbortSignal;
  /** Told whenever it goes on the wire or leaves it. At any other time, our limits hold it back. */
  onWire(isOnWire: boolean): void;
}

export interface PageAnswer {
  readonly status: number;
  readonly headers: HeaderRecord;
  /** Decompressed. */
  readonly body: Uint8Array;
}

/** The request's jar. What servers set is in it already, so a renderer writes only what scripts do. */
export interface PageCookies {
  /** Those of the URL's whole site. */
  read(url: string): Cookie[];
  /** One that has expired is removed. */
  write(cookie: Cookie): void;
}

export interface RenderedPage {
  /** Scripts may have changed it. */
  readonly url: string;
  readonly html: string;
  readonly screenshot: Uint8Array | undefined;
}

export class RenderError extends Error {
  override readonly name = "RenderError";

  constructor(
    readonly kind: FailureKind,
    message: string,
    /** As for a transport. It is `resend` if the browser died, through no fault of the page. */
    readonly recovery: Recovery = "never",
  ) {
    super(message);
  }
}
