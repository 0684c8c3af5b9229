import { HEADER_NAME, HEADER_VALUE, withoutFragment } from "@crawl/core/internal";
import { ACCEPT_ENCODING } from "../body/decompress.js";
import { basicAuthOf } from "../credentials.js";
import { MAX_URL_LENGTH, urlTooLong } from "../limits.js";
import { type Destination, isForwarded } from "./network/dialer.js";
import type { ProxyChoice } from "./network/proxy-choice.js";
import { type Exchange, TransportError } from "../transport.js";

/** A request as it is written, and where to. */
export interface Outgoing extends Destination {
  readonly method: string;
  /** The path and query, or the whole URL for a proxy to forward. */
  readonly path: string;
  readonly headers: Record<string, string>;
  readonly body: Uint8Array | undefined;
}

/** These describe the connection, which is the transport's own business. */
const CONNECTION_HEADERS = new Set([
  "connection",
  "content-length",
  "expect",
  "http2-settings",
  "keep-alive",
  "proxy-authorization",
  "proxy-connection",
  "te",
  "transfer-encoding",
  "upgrade",
]);

const EXPECTS_BODY = new Set(["POST", "PUT", "PATCH"]);

export function outgoingOf(exchange: Exchange, proxies: ProxyChoice): Outgoing {
  if (exchange.url.length > MAX_URL_LENGTH) throw urlTooLong(exchange.url.length);
  const { method, body, publicOnly, timeoutMs } = exchange;
  const url = new URL(exchange.url);
  const proxy = proxies.proxyFor(url, exchange.proxy);
  const headers = headersOf(exchange, url);
  let path = pathOf(url);
  if (proxy && isForwarded(url, proxy)) {
    path = url.origin + path;
    const login = basicAuthOf(proxy);
    if (login) headers["proxy-authorization"] = login;
  }
  const route = proxy ? `${url.origin} ${proxy.href}` : url.origin;
  return { url, proxy, publicOnly, timeoutMs, route, method, path, headers, body };
}

function headersOf(exchange: Exchange, url: URL): Record<string, string> {
  const headers: Record<string, string> = { host: url.host };
  for (const name in exchange.headers) {
    const value = exchange.headers[name]!;
    if (!HEADER_NAME.test(name) || !HEADER_VALUE.test(value)) {
      const message = `The header ${JSON.stringify(name)} holds a character that HTTP cannot carry.`;
      throw new TransportError("protocol", "never", message);
    }
    if (!CONNECTION_HEADERS.has(name)) headers[name] = value;
  }
  // Without it, many servers answer an empty POST with 411.
  if (exchange.body || EXPECTS_BODY.has(exchange.method)) {
    headers["content-length"] = String(exchange.body?.length ?? 0);
  }
  // A part of a compressed body cannot be decompressed.
  headers["accept-encoding"] ??= "range" in headers ? "identity" : ACCEPT_ENCODING;
  const login = basicAuthOf(url);
  if (login) headers.authorization ??= login;
  return headers;
}

/** Taken from `href`, since `search` drops a lone question mark. */
function pathOf({ href, protocol }: URL): string {
  return withoutFragment(href).slice(href.indexOf("/", protocol.length + 2));
}
