import { once } from "node:events";
import type { IncomingMessage } from "node:http";
import net, { type Socket } from "node:net";
import { listen, serve } from "./servers.helper.js";

/** Whatever host is asked for, a test's proxy reaches only this port on loopback. */
function join(client: Socket, port: number) {
  const target = net.connect(port, "127.0.0.1").on("error", () => client.destroy());
  client
    .on("close", () => target.destroy())
    .pipe(target)
    .pipe(client);
}

/** Answers plain requests itself, and tunnels to `targetPort`. */
export async function serveProxy({
  targetPort = 0,
  login = "",
  secure = false,
  tunnelStatus = 200,
} = {}) {
  const asked: string[] = [];
  const admits = ({ method, url, headers }: IncomingMessage) => {
    asked.push(`${method} ${url}`);
    return !login || headers["proxy-authorization"] === `Basic ${btoa(login)}`;
  };
  const proxy = await serve(secure ? "TLS" : "HTTP/1.1", (request, response) =>
    response.writeHead(admits(request) ? 200 : 407).end("from the proxy"),
  );
  proxy.server.on("connect", (request: IncomingMessage, client: Socket) => {
    const status = admits(request) ? tunnelStatus : 407;
    client.write(`HTTP/1.1 ${status} Status\r\n\r\n`);
    if (status === 200) join(client, targetPort);
  });
  return { ...proxy, asked };
}

export async function serveSocks({ targetPort = 0, login = "" }) {
  const asked: string[] = [];
  async function converse(client: Socket) {
    const reply = async (...bytes: number[]) => {
      client.write(Buffer.from(bytes));
      return (await once(client, "data"))[0] as Buffer;
    };
    await reply();
    let message = await reply(5, login ? 2 : 0);
    if (login) {
      const userEnd = 2 + message[1]!;
      const given = `${message.toString("utf8", 2, userEnd)}:${message.toString("utf8", userEnd + 1)}`;
      message = await reply(1, given === login ? 0 : 1);
    }
    asked.push(
      `${message.toString("utf8", 5, message.length - 2)}:${message.readUInt16BE(message.length - 2)}`,
    );
    client.write(Buffer.from([5, 0, 0, 1, 0, 0, 0, 0, 0, 0]));
    join(client, targetPort);
  }
  const server = net.createServer((client) => void converse(client).catch(() => client.destroy()));
  return { ...(await listen(server, "socks5")), asked };
}
