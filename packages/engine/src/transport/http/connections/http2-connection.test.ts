import http from "node:http";
import { constants, type Http2ServerRequest, type ServerHttp2Stream } from "node:http2";
import tls, { type TLSSocket } from "node:tls";
import { expect, test } from "vitest";
import { SERVER } from "../testing/certificates.helper.js";
import { eventually, failureOf, openClient, verdictOf } from "../testing/client.helper.js";
import {
  answer,
  endless,
  type Handler,
  inTurn,
  listen,
  routes,
  serve,
} from "../testing/servers.helper.js";

const streamOf = (request: unknown) => (request as Http2ServerRequest).stream;
const onStream =
  (act: (stream: ServerHttp2Stream) => unknown): Handler =>
  (request, response) =>
    request.httpVersion === "2.0" ? act(streamOf(request)) : response.end("over HTTP/1.1");
const echoPath: Handler = ({ url }, response) => response.end(url);
const PATHS = Array.from({ length: 20 }, (_, index) => `/${index}`);

/** Agrees to HTTP/2 and then does as it is told, while its HTTP/1.1 is sound. */
function serveFrames(misbehave: (socket: TLSSocket) => unknown) {
  const plain = http.createServer((_, response) => response.end("over HTTP/1.1"));
  const options = { key: SERVER.key, cert: SERVER.cert, ALPNProtocols: ["h2", "http/1.1"] };
  const server = tls.createServer(options, (socket) => {
    if (socket.alpnProtocol === "h2") misbehave(socket.on("error", () => {}).resume());
    else plain.emit("connection", socket);
  });
  return listen(server, "https");
}

function frame(type: number, flags: number, stream: number, payload: number[] = []) {
  return Buffer.from([0, 0, payload.length, type, flags, 0, 0, 0, stream, ...payload]);
}
const SETTINGS = frame(4, 0, 0);
const STATUS_200 = frame(1, 4, 1, [0x88]);
const DATA = frame(0, 0, 1, [...Buffer.from("pa")]);

/** Sends frames for the first stream, once the client has opened it. */
function answerWith(socket: TLSSocket, ...frames: Buffer[]) {
  socket.write(SETTINGS);
  socket.on("data", (bytes: Buffer) => {
    if (bytes.includes(Buffer.from([1, 5, 0, 0, 0, 1]))) socket.write(Buffer.concat(frames));
  });
}

test("is not offered when it is turned off", async () => {
  const site = await serve(
    "HTTP/2",
    onStream(() => {}),
  );
  expect((await openClient({ http2: false }).send(site.url())).text).toBe("over HTTP/1.1");
});

test("keeps to the server's limit on streams, without a connection for each request", async () => {
  const held: (() => void)[] = [];
  const hold: Handler = ({ url }, response) => {
    if (held.push(() => response.end(url)) === PATHS.length) for (const end of held) end();
  };
  const site = await serve("HTTP/2", hold, { settings: { maxConcurrentStreams: 5 } });
  const { send } = openClient();
  const responses = await Promise.all(PATHS.map((path) => send(site.url(path))));
  expect(responses.map(({ text }) => text)).toEqual(PATHS);
  expect(site.sockets).toHaveLength(4);
});

test("resets no stream that was answered in full, which servers count as abuse", async () => {
  const site = await serve("HTTP/2", routes({ "/": answer("ok"), "/same": answer("", {}, 304) }));
  const { send } = openClient();
  for (const path of ["/", "/same", "/"]) await send(site.url(path));
  expect(site.requests.map((request) => streamOf(request).rstCode)).toEqual([0, 0, 0]);
});

test("one stream's failure leaves its neighbours alone", async () => {
  let finish = () => {};
  const site = await serve(
    "HTTP/2",
    routes({
      "/slow": (_, response) => (finish = () => void response.end("slow")),
      "/big": endless("x".repeat(1000)),
      "/silent": () => {},
    }),
  );
  const { send } = openClient();
  const slow = send(site.url("/slow"));
  expect(await verdictOf(send(site.url("/big"), { maxBytes: 10 }))).toBe("tooLarge, never");
  expect(await verdictOf(send(site.url("/silent"), { timeoutMs: 30 }))).toBe("timeout, later");
  finish();
  expect((await slow).text).toBe("slow");
});

test.each(["GET", "POST"])(
  "a GOAWAY every five streams loses no %s, and repeats none",
  async (method) => {
    const served: string[] = [];
    const site = await serve("HTTP/2", (request, response) => {
      const { id, session } = streamOf(request);
      if (id! > 9) return;
      if (id === 9) session!.goaway(constants.NGHTTP2_NO_ERROR, 9);
      served.push(request.url!);
      setTimeout(() => echoPath(request, response), 10);
    });
    const { fetch } = openClient();
    const responses = await Promise.all(PATHS.map((path) => fetch(site.url(path), { method })));
    expect(responses.map(({ text }) => text)).toEqual(PATHS);
    expect(served.toSorted()).toEqual(PATHS.toSorted());
    expect(site.requests.every(({ httpVersion }) => httpVersion === "2.0")).toBe(true);
    await eventually(site.openSockets).toBeLessThanOrEqual(1);
  },
);

test("ENHANCE_YOUR_CALM is a refusal, and no reason to leave HTTP/2", async () => {
  const calm = onStream((stream) => stream.session!.goaway(constants.NGHTTP2_ENHANCE_YOUR_CALM));
  const site = await serve("HTTP/2", inTurn(calm, echoPath));
  const { send } = openClient();
  await expect(send(site.url("/"))).rejects.toThrow(/ENHANCE_YOUR_CALM/);
  expect(await send(site.url("/"))).toMatchObject({ status: 200, address: "127.0.0.1" });
  expect(site.requests.at(-1)!.httpVersion).toBe("2.0");
});

test("a refused stream may be sent again, even a POST", async () => {
  const refuse = onStream((stream) => stream.close(constants.NGHTTP2_REFUSED_STREAM));
  const site = await serve("HTTP/2", inTurn(echoPath, refuse, echoPath));
  const { send } = openClient();
  await send(site.url());
  expect(await verdictOf(send(site.url(), { method: "POST" }))).toBe("connection, resend");
  await send(site.url());
  expect(site.requests.at(-1)!.httpVersion).toBe("2.0");
});

test.each(["HTTP_1_1_REQUIRED", "PROTOCOL_ERROR", "REFUSED_STREAM"] as const)(
  "falls back if every stream is reset with %s",
  async (name) => {
    const site = await serve(
      "HTTP/2",
      onStream((stream) => stream.close(constants[`NGHTTP2_${name}`])),
    );
    expect((await openClient().fetch(site.url(), {}, 1)).text).toBe("over HTTP/1.1");
  },
);

test.each<[string, (socket: TLSSocket) => unknown]>([
  ["answers in HTTP/1.1", (socket) => socket.write("HTTP/1.1 400 Bad Request\r\n\r\n")],
  ["hangs up", (socket) => socket.end()],
  [
    "goes away at once",
    (socket) => socket.end(Buffer.concat([SETTINGS, frame(7, 0, 0, [0, 0, 0, 0, 0, 0, 0, 0])])),
  ],
])("falls back if the server %s", async (_, misbehave) => {
  const site = await serveFrames(misbehave);
  const { fetch } = openClient();
  expect((await fetch(site.url(), {}, 1)).text).toBe("over HTTP/1.1");
});

test("falls back if the server sends headers without a status", async () => {
  const site = await serveFrames((socket) => answerWith(socket, frame(1, 5, 1, [0x90])));
  const { send } = openClient();
  // These versions end the session for it, and before Node 26 only the time-out shows that.
  const isSilent =
    /^1\.6[78]\./.test(process.versions.nghttp2!) && parseInt(process.versions.node) < 26;
  const verdict = await verdictOf(send(site.url(), isSilent ? { timeoutMs: 3000 } : {}));
  expect(verdict).toBe(isSilent ? "timeout, later" : "protocol, resend");
  expect((await send(site.url())).text).toBe("over HTTP/1.1");
});

test.each([
  ["nothing", ""],
  ["only its settings", SETTINGS],
  [
    "a frame that silently ends the session",
    Buffer.concat([SETTINGS, frame(1, 5, 1, [0xff, 0x7f])]),
  ],
])("falls back by the time-out if the server sends %s", async (_, bytes) => {
  const site = await serveFrames((socket) => socket.write(bytes));
  const { send } = openClient();
  for (let isSent = false; !isSent;) {
    const sending = send(site.url(), { timeoutMs: 150, onSend: () => (isSent = true) });
    await failureOf(sending);
  }
  expect((await send(site.url())).text).toBe("over HTTP/1.1");
});

test.each<[string, (socket: TLSSocket) => unknown]>([
  ["the connection closes", (socket) => socket.end()],
  ["the stream is cancelled", (socket) => socket.write(frame(3, 0, 1, [0, 0, 0, 8]))],
  ["the stream is reset with no error", (socket) => socket.write(frame(3, 0, 1, [0, 0, 0, 0]))],
  [
    "the server goes away and closes",
    (socket) => socket.end(frame(7, 0, 0, [0, 0, 0, 1, 0, 0, 0, 0])),
  ],
])("a body without a length is not whole if %s", async (_, cut) => {
  let peer: TLSSocket;
  const site = await serveFrames((socket) => answerWith((peer = socket), STATUS_200, DATA));
  const sending = openClient().send(site.url(), {
    onHead: () => setTimeout(() => cut(peer), 10),
  });
  expect(await verdictOf(sending)).toBe("connection, later");
});

// Node has the option from 22.17 and 24.2.
const [major = 0, minor = 0] = process.versions.node.split(".").map(Number);
const isLenient = major > 24 || (major === 24 && minor >= 2) || (major === 22 && minor >= 17);

test.runIf(isLenient)("keeps a header that has a space at its end", async () => {
  const literal = (...texts: string[]) => [
    0,
    ...texts.flatMap((text) => [text.length, ...Buffer.from(text)]),
  ];
  const head = [0x88, ...literal("set-cookie", "a=1 "), ...literal("location", " /b ")];
  const site = await serveFrames((socket) => answerWith(socket, frame(1, 5, 1, head)));
  const { headers } = await openClient().send(site.url());
  expect(headers).toEqual({ "set-cookie": ["a=1"], location: "/b" });
});
