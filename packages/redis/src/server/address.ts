import { SetupError } from "@crawl/core";

/** Where a server is and how to log in. Only `label` may be shown. */
export interface Address {
  readonly host: string;
  readonly port: number;
  readonly isTls: boolean;
  readonly database: number;
  readonly username: string;
  readonly password: string;
  readonly label: string;
}

const DEFAULT_PORT = 6379;

export function parseAddress(text: string): Address {
  try {
    const url = new URL(text);
    const { protocol, hostname, host, port, pathname, search, hash } = url;
    if (!/^rediss?:$/.test(protocol) || !hostname || !/^(\/\d*)?$/.test(pathname + search + hash))
      throw new TypeError();
    return {
      host: hostname.replace(/^\[|\]$/g, ""),
      port: Number(port) || DEFAULT_PORT,
      isTls: protocol === "rediss:",
      database: Number(pathname.slice(1)),
      username: decodeURIComponent(url.username),
      // The variable that redis-cli reads keeps the password out of the list of processes.
      password: decodeURIComponent(url.password) || (process.env.REDISCLI_AUTH ?? ""),
      label: `${protocol}//${host}`,
    };
  } catch {
    // Neither the text nor the cause is passed on: in a malformed URL, any part may be the password.
    throw new SetupError(
      "The Redis URL is not valid. Write redis://[[USER]:PASSWORD@]HOST[:PORT][/DATABASE], or " +
        "rediss:// for TLS, and percent-encode any of / ? # % in the password.",
    );
  }
}
