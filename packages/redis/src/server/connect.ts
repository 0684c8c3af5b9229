import { isIP } from "node:net";
import { Redis } from "ioredis";
import type { Address } from "./address.js";

/** A server that is silent for this long, with an answer due, counts as gone. */
const SILENCE_MS = 5000;

export const PERMISSIONS =
  "The user needs the permissions +@scripting +@read +@write +ping +time ~crawl:*, and +select for a database other than 0.";

/** Opens one connection, which never reconnects or holds a command back: `Connection` decides all that. */
export async function connect(address: Address): Promise<Redis> {
  const { host, port, isTls, username, password, database } = address;
  const client = new Redis({
    host,
    port,
    tls: isTls ? { servername: isIP(host) ? undefined : host } : undefined,
    protocol: 2,
    lazyConnect: true,
    retryStrategy: null,
    enableOfflineQueue: false,
    enableReadyCheck: false,
    disableClientInfo: true,
    connectTimeout: SILENCE_MS,
    socketTimeout: SILENCE_MS,
    disconnectTimeout: 0,
  });
  // The promises say only that the connection closed. The event says why.
  let cause: unknown;
  client.on("error", (error) => (cause ??= error));
  try {
    await client.connect();
    // The client's own login carries on after some failures, such as a database out of range.
    if (password) await client.call("AUTH", ...(username ? [username] : []), password);
    await (database > 0 ? client.select(database) : client.ping());
    return client;
  } catch (error) {
    client.disconnect();
    throw cause ?? error;
  }
}

/** The server itself said no, as opposed to not being reached. */
export function isRefusal(error: unknown): boolean {
  return (error as Error).name === "ReplyError";
}

/** Text that is safe to show. The error itself is not: it may carry the command that logged in. */
export function describeFailure(error: unknown, { password }: Address): string {
  const { message, code } = error as NodeJS.ErrnoException;
  const text = (message || String(code)).replace(/\.$/, "");
  return password && isRefusal(error) ? text.replaceAll(`'${password}'`, "'…'") : text;
}

export function adviceOn(failure: string, { isTls }: Address): string {
  if (failure.startsWith("NOPERM")) return PERMISSIONS;
  if (/^(NOAUTH|WRONGPASS)|AUTH/.test(failure))
    return "Check the login, as in redis://:PASSWORD@HOST or redis://USER:PASSWORD@HOST.";
  if (/DB index|SELECT/.test(failure)) return "Check the database number at the end of the URL.";
  if (/certificate/i.test(failure))
    return "To trust a private authority, name its file in NODE_EXTRA_CA_CERTS.";
  if (/ECONNREFUSED|ENOTFOUND|EAI_AGAIN/.test(failure))
    return "Check the host and port, and that the server is running.";
  const scheme = isTls ? "without TLS needs redis://" : "with TLS needs rediss://";
  return `Check the host and port. A server ${scheme}.`;
}
