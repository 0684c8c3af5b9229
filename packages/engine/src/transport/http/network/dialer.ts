import type { Socket } from "node:net";
import { asTransportError, TransportError } from "../../transport.js";
import { isPublicAddress, looksPublic } from "./addresses.js";
import { readAuthorities } from "./authorities.js";
import { type Connector, connectTcp, connectToAny } from "./connect.js";
import { cachingResolver } from "./dns-cache.js";
import { portOf } from "./proxy-choice.js";
import type { Resolver } from "./resolver.js";
import { TlsClient } from "./tls.js";
import { isSocks, openTunnel, proxyError } from "./tunnel.js";

export interface DialerOptions {
  /** More certificate authorities, each as PEM text or the path of a PEM file. */
  ca: readonly string[];
  resolver?: Resolver;
  connector?: Connector;
}

export interface Destination {
  readonly url: URL;
  readonly proxy: URL | undefined;
  readonly publicOnly: boolean;
  readonly timeoutMs: number;
  /** The origin and the proxy. Requests may share a connection if this is the same. */
  readonly route: string;
}

/** A socket that is ready for a request. */
export interface OpenSocket {
  readonly socket: Socket;
  readonly isPublic: boolean;
  /** The server's, unless a proxy hides it. */
  readonly address?: string;
}

/** Whether the proxy is handed the request itself, instead of opening a tunnel for it. */
export function isForwarded(url: URL, proxy: URL): boolean {
  return url.protocol === "http:" && !isSocks(proxy);
}

/** Opens sockets: the look-up, the check of the address, TCP, a proxy's tunnel, and TLS. */
export class Dialer {
  readonly #tls: TlsClient;
  readonly #resolve: Resolver;
  readonly #connector: Connector;

  constructor({ ca, resolver, connector = connectTcp }: DialerOptions) {
    this.#tls = new TlsClient(readAuthorities(ca));
    this.#resolve = cachingResolver(resolver);
    this.#connector = connector;
  }

  async dial(
    destination: Destination,
    offerHttp2: boolean,
    signal: AbortSignal,
  ): Promise<OpenSocket> {
    const { url, proxy, publicOnly, route } = destination;
    const { socket, ...peer } = proxy
      ? await this.#throughProxy(proxy, destination, signal)
      : await this.#direct(url, publicOnly, signal);
    return { socket: await this.#secured(socket, url, route, offerHttp2), ...peer };
  }

  /** Connects to the very addresses that were checked, so no later DNS answer can differ. */
  async #direct(url: URL, publicOnly: boolean, signal: AbortSignal): Promise<OpenSocket> {
    const all = await this.#resolve(url.hostname);
    const allowed = publicOnly ? all.filter(isPublicAddress) : all;
    if (allowed.length === 0 && all.length > 0) throw privateAddressError(url);
    const { socket, address } = await connectToAny(allowed, portOf(url), this.#connector, signal);
    return { socket, isPublic: isPublicAddress(address), address };
  }

  /** The proxy resolves names, so a host can be judged here only by its name. */
  async #throughProxy(
    proxy: URL,
    { url, publicOnly, timeoutMs }: Destination,
    signal: AbortSignal,
  ): Promise<OpenSocket> {
    const isPublic = looksPublic(url.hostname);
    if (publicOnly && !isPublic) throw privateAddressError(url);
    const socket = await this.#direct(proxy, false, signal)
      .then((opened) => this.#secured(opened.socket, proxy, proxy.href, false))
      .catch((error: unknown) => {
        const { recovery, message } = asTransportError(error);
        throw proxyError(proxy, recovery, `cannot be reached. ${message}`, { cause: error });
      });
    try {
      if (!isForwarded(url, proxy)) await openTunnel(socket, proxy, url, timeoutMs);
      return { socket, isPublic };
    } catch (error) {
      socket.destroy();
      throw error;
    }
  }

  #secured(socket: Socket, url: URL, route: string, offerHttp2: boolean): Promise<Socket> | Socket {
    if (url.protocol !== "https:") return socket;
    return this.#tls.secure(socket, url.hostname, route, offerHttp2);
  }
}

function privateAddressError({ hostname }: URL): TransportError {
  return new TransportError(
    "privateAddress",
    "never",
    `A public page led to ${hostname}, which is a loopback, private or link-local address. ` +
      "To allow that, set allowPrivateAddresses.",
  );
}
