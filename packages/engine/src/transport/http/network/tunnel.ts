import { isIPv4, type Socket } from "node:net";
import { unescape } from "node:querystring";
import { basicAuthOf } from "../credentials.js";
import { MAX_HEADER_BYTES } from "../limits.js";
import { type Recovery, TransportError } from "../../transport.js";
import { bareHost } from "./addresses.js";
import { portOf } from "./proxy-choice.js";

const SOCKS = { version: 5, noLogin: 0, password: 2, connect: 1, ipv4: 1, name: 3, forbidden: 2 };

/** Asks the proxy at the other end of the socket to join it to the target. */
export function openTunnel(socket: Socket, proxy: URL, target: URL): Promise<void> {
  return isSocks(proxy) ? socksTunnel(socket, proxy, target) : httpTunnel(socket, proxy, target);
}

export function isSocks(proxy: URL): boolean {
  return proxy.protocol.startsWith("socks");
}

export function proxyError(proxy: URL, recovery: Recovery, what: string): TransportError {
  return new TransportError("proxy", recovery, `The proxy ${proxy.host} ${what}`);
}

export function proxyLoginError(proxy: URL): TransportError {
  const fix = `Give them in its URL, as in ${proxy.protocol}//USER:PASSWORD@${proxy.host}.`;
  return proxyError(proxy, "never", `wants other credentials. ${fix}`);
}

async function httpTunnel(socket: Socket, proxy: URL, target: URL): Promise<void> {
  const authority = `${target.hostname}:${portOf(target)}`;
  const login = basicAuthOf(proxy);
  const lines = [`CONNECT ${authority} HTTP/1.1`, `host: ${authority}`];
  if (login) lines.push(`proxy-authorization: ${login}`);

  const reply = await ask(
    socket,
    proxy,
    `${lines.join("\r\n")}\r\n\r\n`,
    (bytes) => bytes.includes("\n\r\n") || bytes.includes("\n\n"),
  );
  const status = Number(/^HTTP\/\S+ +(\d{3})/.exec(reply.toString("latin1"))?.[1]);
  if (status >= 200 && status < 300) return;
  if (status === 407) throw proxyLoginError(proxy);
  if (!status) throw proxyError(proxy, "never", "does not speak HTTP.");
  const recovery = status >= 500 || status === 429 || status === 408 ? "later" : "never";
  throw proxyError(proxy, recovery, `refused to connect to ${authority} (status ${status}).`);
}

/** RFC 1928. Names are always left to the proxy to resolve. */
async function socksTunnel(socket: Socket, proxy: URL, target: URL): Promise<void> {
  await socksLogin(socket, proxy);
  const host = bareHost(target.hostname);
  const address = isIPv4(host)
    ? [SOCKS.ipv4, ...host.split(".").map(Number)]
    : [SOCKS.name, ...counted(host)];
  const port = portOf(target);
  const request = [SOCKS.version, SOCKS.connect, 0, ...address, port >> 8, port & 0xff];
  const [, status] = await ask(socket, proxy, Buffer.from(request), isWholeSocksReply);
  if (status === 0) return;
  const recovery = status === SOCKS.forbidden ? "never" : "later";
  throw proxyError(proxy, recovery, `refused to connect to ${target.host} (SOCKS code ${status}).`);
}

async function socksLogin(socket: Socket, proxy: URL): Promise<void> {
  const askShort = (bytes: number[]): Promise<Buffer> =>
    ask(socket, proxy, Buffer.from(bytes), (reply) => reply.length >= 2);
  const methods = proxy.username ? [SOCKS.noLogin, SOCKS.password] : [SOCKS.noLogin];
  const [version, method] = await askShort([SOCKS.version, methods.length, ...methods]);
  if (version !== SOCKS.version) throw proxyError(proxy, "never", "does not speak SOCKS 5.");
  if (method === SOCKS.noLogin) return;
  if (method !== SOCKS.password) throw proxyLoginError(proxy);
  const login = [proxy.username, proxy.password].flatMap((text) => counted(unescape(text)));
  const [, status] = await askShort([1, ...login]);
  if (status !== 0) throw proxyLoginError(proxy);
}

function counted(text: string): number[] {
  const bytes = Buffer.from(text).subarray(0, 255);
  return [bytes.length, ...bytes];
}

function isWholeSocksReply(reply: Buffer): boolean {
  const [, status, , type, nameLength = 0] = reply;
  const addressLength = type === SOCKS.name ? 1 + nameLength : type === SOCKS.ipv4 ? 4 : 16;
  return Boolean(status) || reply.length >= 6 + addressLength;
}

/** Writes a message and reads its reply. Nothing can follow that: the target speaks second. */
function ask(
  socket: Socket,
  proxy: URL,
  message: string | Buffer,
  isWhole: (reply: Buffer) => boolean,
): Promise<Buffer> {
  return new Promise((resolve, reject) => {
    let reply = Buffer.alloc(0);
    const onClose = (): void => reject(proxyError(proxy, "later", "closed the connection."));
    const onReadable = (): void => {
      reply = Buffer.concat([reply, (socket.read() as Buffer | null) ?? Buffer.alloc(0)]);
      if (!isWhole(reply) && reply.length < MAX_HEADER_BYTES) return;
      socket.off("readable", onReadable).off("close", onClose);
      resolve(reply);
    };
    socket.on("readable", onReadable).once("close", onClose).write(message);
  });
}
