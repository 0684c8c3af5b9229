import { fork } from "node:child_process";
import { once } from "node:events";

export interface TinyServer {
  readonly port: number;
  /** Gives the most sockets that were open at one time. */
  stop(): Promise<number>;
}

/** Serves tiny pages from a process of its own, so that it is no part of what is measured. */
export async function startServer(): Promise<TinyServer> {
  const child = fork(new URL("server.js", import.meta.url));
  const [port] = await once(child, "message");
  return {
    port,
    async stop() {
      child.send("stop");
      const [peakSockets] = await once(child, "message");
      child.disconnect();
      return peakSockets;
    },
  };
}
