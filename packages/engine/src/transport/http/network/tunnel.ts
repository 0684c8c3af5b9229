import { once } from "node:events";
import type { IncomingMessage } from "node:http";
import type { Socket } from "node:net";
import { unescape } from "node:querystring";
import { basicAuthOf } from "../../credentials.js";
import { MAX_HEADER_BYTES } from "../../limits.js";
import { LONGEST_TIMER_MS } from "../../../lib/clock.js";
import { type Recovery, TransportError } from "../../transport.js";
import { bareHost } from "./addresses.js";
import { portOf } from "./proxy-choice.js";

/** SOCKS gives a name or a login one byte for its length. */
const MAX_SOCKS_FIELD_BYTES = 255;

/** Asks the proxy at the other end of the socket to join it to the target. */
export function openTunnel(
  socket: Socket,
  proxy: URL,
  target: URL,
  timeoutMs: number,
): Promise<void> {
  if (isSocks(proxy)) return socksTunnel(socket, proxy, target, timeoutMs);
  return httpTunnel(socket, proxy, target);
}

export function isSocks(proxy: URL): boolean {
  return proxy.protocol.startsWith("socks");
}

export function proxyError(
  proxy: URL,
  recovery: Recovery,
  what: string,
  options?: ErrorOptions,
): TransportError {
  return new TransportError("proxy", recovery, `The proxy ${proxy.host} ${what}`, options);
}

export function proxyLoginError(proxy: URL): TransportError {
  // A whole URL as the example would have its login masked.
  const fix = "Give them in its URL, as USER:PASSWORD and an @ before the host.";
  return proxyError(proxy, "never", `wants other credentials. ${fix}`);
}

async function httpTunnel(socket: Socket, proxy: URL, target: URL): Promise<void> {
  const { request } = await import("node:http");
  const authority = `${target.hostname}:${portOf(target)}`;
  const login = basicAuthOf(proxy);
  const asking = request({
    createConnection: () => socket,
    method: "CONNECT",
    path: authority,
    headers: { host: authority, connection: "keep-alive" },
    maxHeaderSize: MAX_HEADER_BYTES,
    // Only the status is used, so a sloppy header can do no harm.
    insecureHTTPParser: true,
  });
  if (login) asking.setHeader("proxy-authorization", login);
  const [reply] = await once(asking.end(), "connect").catch(({ code }: NodeJS.ErrnoException) => {
    if (code?.startsWith("HPE_")) throw proxyError(proxy, "never", "does not speak HTTP.");
    throw proxyError(proxy, "later", "closed the connection.");
  });
  const status = (reply as IncomingMessage).statusCode!;
  if (status >= 200 && status < 300) return;
  if (status === 407) throw proxyLoginError(proxy);
  const recovery = status >= 500 || status === 429 || status === 408 ? "later" : "never";
  throw proxyError(proxy, recovery, `refused to connect to ${authority} (status ${status}).`);
}

/** Names are always left to the proxy to resolve. */
async function socksTunnel(
  socket: Socket,
  proxy: URL,
  target: URL,
  timeoutMs: number,
): Promise<void> {
  const { SocksClient } = await import("socks");
  const host = bareHost(target.hostname);
  const [userId, password] = [unescape(proxy.username), unescape(proxy.password)];
  // The library would throw at these from an event handler, which ends the process.
  if ([host, userId, password].some((text) => Buffer.byteLength(text) > MAX_SOCKS_FIELD_BYTES)) {
    throw proxyError(proxy, "never", "cannot be given a host name or a login of over 255 bytes.");
  }
  await SocksClient.createConnection({
    command: "connect",
    existing_socket: socket,
    proxy: { type: 5, host: proxy.hostname, port: portOf(proxy), userId, password },
    destination: { host, port: portOf(target) },
    timeout: Math.min(timeoutMs, LONGEST_TIMER_MS),
  }).catch(({ message }: Error) => {
    // The library's error is not kept as the cause, since it holds the password.
    if (/authentication/i.test(message)) throw proxyLoginError(proxy);
    if (/socks version/.test(message)) throw proxyError(proxy, "never", "does not speak SOCKS 5.");
    const recovery = message.endsWith("NotAllowed") ? "never" : "later";
    throw proxyError(proxy, recovery, `did not connect to ${target.host} (${message}).`);
  });
}
