import { TransportError } from "../../transport.js";
import { bareHost, isInRange, isLoopbackHost } from "./addresses.js";

export type Environment = Readonly<Record<string, string | undefined>>;

const PROXY_PROTOCOLS = new Set(["http:", "https:", "socks5:", "socks5h:"]);

/** Chooses the proxy for a URL: the one asked for, or else the one that the environment names. */
export class ProxyChoice {
  readonly #forHttp: string | undefined;
  readonly #forHttps: string | undefined;
  readonly #exemptions: string[];

  constructor(environment: Environment) {
    const read = (name: string): string | undefined =>
      environment[name] || environment[name.toUpperCase()];
    this.#forHttp = read("http_proxy") || read("all_proxy");
    this.#forHttps = read("https_proxy") || read("all_proxy") || this.#forHttp;
    this.#exemptions = (read("no_proxy") ?? "").toLowerCase().match(/[^\s,]+/g) ?? [];
  }

  proxyFor(url: URL, asked: string | false | undefined): URL | undefined {
    const text = asked ?? this.#fromEnvironment(url);
    if (!text) return undefined;
    const proxy = URL.parse(text.includes("://") ? text : `http://${text}`);
    // With a "/" in its password, a URL may still parse, and have the user's name for its host.
    const isLoginCut = proxy && (proxy.pathname + proxy.search + proxy.hash).includes("@");
    if (proxy?.hostname && !isLoginCut && PROXY_PROTOCOLS.has(proxy.protocol)) {
      // A proxy on another machine would reach its own loopback address, not ours.
      const isOutOfReach = isLoopbackHost(url.hostname) && !isLoopbackHost(proxy.hostname);
      return isOutOfReach && !asked ? undefined : proxy;
    }
    // The text is left out: in a malformed URL there is no telling where the password is.
    const which = asked ? "The proxy" : "The proxy in the environment";
    const message = `${which} is not an http://, https:// or socks5:// URL. Percent-encode any "/", "?" or "#" in its password.`;
    throw new TransportError("proxy", "never", message);
  }

  #fromEnvironment(url: URL): string | undefined {
    const proxy = url.protocol === "https:" ? this.#forHttps : this.#forHttp;
    if (!proxy) return undefined;
    return this.#exemptions.some((entry) => exempts(entry, url)) ? undefined : proxy;
  }
}

export function portOf({ port, protocol }: URL): number {
  if (port) return Number(port);
  if (protocol === "http:") return 80;
  return protocol === "https:" ? 443 : 1080;
}

/** An entry of `no_proxy` is `*`, a range of addresses, or a host with its subdomains. */
function exempts(entry: string, url: URL): boolean {
  const host = bareHost(url.hostname);
  if (entry === "*" || entry === host) return true;
  if (isLoopbackHost(entry) && isLoopbackHost(url.hostname)) return true;
  if (entry.includes("/")) return isInRange(host, entry);
  const suffix = `.${entry.replace(/^\*?\./, "")}`;
  return `.${url.hostname}`.endsWith(suffix) || `.${url.hostname}:${portOf(url)}`.endsWith(suffix);
}
