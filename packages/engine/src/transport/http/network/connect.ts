import { connect, type Socket } from "node:net";
import { TransportError } from "../../transport.js";

/** Begins a TCP connection to an IP address. The socket then emits `connect` or `error`. */
export type Connector = (address: string, port: number) => Socket;

/** The delay between attempts that RFC 8305 recommends. */
const HEAD_START_MS = 250;
/** Bounds the sockets that one dead host can hold open. */
const MAX_ADDRESSES = 6;

export const connectTcp: Connector = (host, port) =>
  // TCP keep-alive stops a router from dropping a connection that is idle between requests.
  connect({ host, port, noDelay: true, keepAlive: true, keepAliveInitialDelay: 30_000 });

/**
 * Tries the addresses in turn and keeps the first to answer (RFC 8305). Node's own way gives up
 * on each address when it tries the next, so a slow but healthy site looks dead.
 */
export function connectToAny(
  addresses: readonly string[],
  port: number,
  connector: Connector,
  signal: AbortSignal,
): Promise<{ socket: Socket; address: string }> {
  const untried = alternateFamilies(addresses).slice(0, MAX_ADDRESSES);
  const attempts = new Set<Socket>();
  let firstError: NodeJS.ErrnoException | undefined;
  let timer: NodeJS.Timeout | undefined;

  return new Promise((resolve, reject) => {
    const tryNext = (): void => {
      clearTimeout(timer);
      const address = signal.aborted ? undefined : untried.shift();
      if (address === undefined) {
        if (attempts.size === 0) reject(connectError(port, firstError));
        return;
      }
      const socket = connector(address, port);
      attempts.add(socket);
      signal.addEventListener("abort", () => socket.destroy());
      if (untried.length > 0) timer = setTimeout(tryNext, HEAD_START_MS);
      socket.on("error", (error) => (firstError ??= error));
      socket.once("close", () => attempts.delete(socket) && tryNext());
      socket.once("connect", () => {
        clearTimeout(timer);
        for (const other of attempts) if (other !== socket) other.destroy();
        attempts.clear();
        resolve({ socket, address });
      });
    };
    tryNext();
  });
}

function alternateFamilies(addresses: readonly string[]): string[] {
  const isPreferred = (address: string): boolean =>
    address.includes(":") === addresses[0]!.includes(":");
  const others = addresses.filter((address) => !isPreferred(address));
  return [
    ...addresses.filter(isPreferred).flatMap((each) => [each, ...others.splice(0, 1)]),
    ...others,
  ];
}

function connectError(port: number, cause: NodeJS.ErrnoException | undefined): TransportError {
  const reason = cause?.code ?? "no address answered";
  const message = `Nothing accepted a connection on port ${port} (${reason}).`;
  return new TransportError(reason === "ETIMEDOUT" ? "timeout" : "refused", "later", message, {
    cause,
  });
}
