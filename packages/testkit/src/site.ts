import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";

/** One request as the server saw it. */
export interface Visit {
  host: string;
  method: string;
  path: string;
  headers: IncomingMessage["headers"];
  startMs: number;
  endMs?: number;
}

export interface Site {
  readonly port: number;
  /** Every request, in order of arrival. */
  readonly visits: Visit[];
  /** A URL on this server. Each name under `.localhost` is a domain of its own to the crawler. */
  url(path?: string, host?: string): string;
  close(): Promise<void>;
}

export type Handler = (request: IncomingMessage, response: ServerResponse) => unknown;

/** Starts a real HTTP server on a free loopback port, which logs its visits. */
export async function startSite(handle: Handler): Promise<Site> {
  const visits: Visit[] = [];
  const server = createServer((request, response) => {
    const { method = "", url: path = "", headers } = request;
    const host = headers.host?.replace(/:\d+$/, "") ?? "";
    const visit: Visit = { host, method, path, headers, startMs: performance.now() };
    visits.push(visit);
    const end = (): void => void (visit.endMs ??= performance.now());
    response.once("prefinish", end).once("close", end);
    handle(request, response);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const { port } = server.address() as AddressInfo;
  return {
    port,
    visits,
    url: (path = "/", host = "127.0.0.1") => `http://${host}:${port}${path}`,
    async close() {
      server.close().closeAllConnections();
      await once(server, "close");
    },
  };
}
