import { constants } from "node:crypto";
import { existsSync, readFileSync } from "node:fs";
import { isIP, type Socket } from "node:net";
import tls, { type SecureContext, type TLSSocket } from "node:tls";
import { LRUCache } from "lru-cache";
import { TransportError } from "../../transport.js";
import { bareHost } from "./addresses.js";

const ADD_CA = "If you trust it, add the certificate to the tls.ca setting.";
const EXPLANATIONS: [code: RegExp, explanation: string][] = [
  [/CERT_HAS_EXPIRED/, "its certificate has expired."],
  [/CERT_NOT_YET_VALID/, "its certificate is not valid yet. Check this machine's clock."],
  [/ALTNAME_INVALID/, "its certificate is for another host."],
  [/SELF_SIGNED/, `its certificate is self-signed, or comes from a private authority. ${ADD_CA}`],
  [
    /UNABLE_TO_(VERIFY_LEAF|GET_ISSUER)/,
    `its certificate's issuer is unknown, or the server left out an intermediate one. ${ADD_CA}`,
  ],
  [/WRONG_VERSION_NUMBER|PACKET_LENGTH/, "the port does not speak TLS. Try http:// instead."],
  [/ALERT_INTERNAL_ERROR/, "the server reported a fault of its own."],
  [/UNSUPPORTED_PROTOCOL|PROTOCOL_VERSION/, "the server offers nothing as new as TLS 1.2."],
];
const BROKEN_CONNECTION = /^(ECONNRESET|ECONNABORTED|EPIPE|ETIMEDOUT|E(HOST|NET)UNREACH)$/;
/** A server that is overloaded or reloading its certificates, or bytes damaged on the way. */
const MAY_PASS = /ALERT_INTERNAL_ERROR|USER_CANCELLED|BAD_RECORD_MAC|UNEXPECTED_EOF/;
/** A session holds the server's certificate, so these take a few megabytes. */
const MAX_SESSIONS = 1000;

/** Starts TLS on connected sockets, and verifies each host's certificate. */
export class TlsClient {
  /** A resumed session spares both sides the certificates. */
  readonly #sessions = new LRUCache<string, Buffer>({ max: MAX_SESSIONS });
  #context: SecureContext | undefined;

  constructor(private readonly authorities: readonly string[]) {}

  /** Sessions are shared within a `scope`, so a site cannot link visits through two proxies. */
  secure(socket: Socket, hostname: string, scope: string, offerHttp2: boolean): Promise<TLSSocket> {
    const host = bareHost(hostname).replace(/\.$/, "");
    const secured = tls.connect({
      socket,
      host,
      servername: isIP(host) ? undefined : host,
      secureContext: (this.#context ??= contexts.memo(this.authorities.join("\n"))),
      // Left out, this would be for NODE_TLS_REJECT_UNAUTHORIZED to decide.
      rejectUnauthorized: true,
      session: this.#sessions.get(scope),
      ALPNProtocols: offerHttp2 ? ["h2", "http/1.1"] : ["http/1.1"],
    });
    // Node holds this event back until the certificate has been verified.
    secured.on("session", (session: Buffer) => this.#sessions.set(scope, session));
    secured.on("error", () => {});
    return new Promise((resolve, reject) => {
      const fail = (error?: Error): void => {
        socket.destroy();
        this.#sessions.delete(scope);
        reject(handshakeError(host, error));
      };
      const onClose = (): void => fail();
      secured.once("error", fail).once("close", onClose);
      secured.once("secureConnect", () =>
        resolve(secured.off("error", fail).off("close", onClose)),
      );
    });
  }
}

/** Adding an authority means parsing all of Node's again, so crawls in one process share that. */
const contexts = new LRUCache<string, SecureContext>({ max: 8, memoMethod: createContext });

/** Trusts the authorities in this PEM text as well as those that Node trusts. */
function createContext(authorities: string): SecureContext {
  return tls.createSecureContext({
    ca: authorities ? [...defaultAuthorities(), authorities] : undefined,
    // Browsers still talk to servers that predate RFC 5746.
    secureOptions: constants.SSL_OP_LEGACY_SERVER_CONNECT,
  });
}

function defaultAuthorities(): readonly string[] {
  const current = (tls as { getCACertificates?(): string[] }).getCACertificates?.();
  if (current) return current;
  const extra = process.env.NODE_EXTRA_CA_CERTS ?? "";
  return [...tls.rootCertificates, ...(existsSync(extra) ? [readFileSync(extra, "utf8")] : [])];
}

function handshakeError(host: string, cause: NodeJS.ErrnoException | undefined): TransportError {
  const code = cause ? (cause.code ?? cause.name) : "ECONNRESET";
  if (BROKEN_CONNECTION.test(code)) {
    const message = `The connection broke during the TLS handshake (${code}).`;
    return new TransportError("connection", "later", message, { cause });
  }
  const [, explanation = "the handshake was refused."] =
    EXPLANATIONS.find(([pattern]) => pattern.test(code)) ?? [];
  const message = `TLS with ${host} failed (${code}): ${explanation}`;
  return new TransportError("tls", MAY_PASS.test(code) ? "later" : "never", message, { cause });
}
