import { gzipSync } from "node:zlib";
import { Response } from "@crawl/core";
import fc from "fast-check";
import { expect, test } from "vitest";
import { eventually, failureOf, openClient, verdictOf } from "../testing/client.helper.js";
import { serve, serveRaw } from "../testing/servers.helper.js";
import { TransportError } from "../../transport.js";
import { Http1Parser } from "./http1-parser.js";

const OK = "HTTP/1.1 200 OK\r\n";
const CHUNKED = `${OK}Transfer-Encoding: chunked\r\n\r\n`;
const LOOSE = "HTTP/1.1 200 OK\n";

const READABLE = {
  "a control byte in a value": `${OK}Set-Cookie: a=\x01\r\nContent-Length: 4\r\n\r\npage`,
  "a NUL in a value": `${OK}X-A: a\0b\r\nContent-Length: 4\r\n\r\npage`,
  "lines that end in LF alone": `${LOOSE}Content-Length: 4\n\npage`,
  "two equal lengths": `${OK}Content-Length: 4\r\nContent-Length: 4\r\n\r\npage`,
  "a list of equal lengths": `${OK}Content-Length: 4, 4\r\n\r\npage`,
  "a length that is no number": `${OK}Content-Length: four\r\n\r\npage`,
  "a negative length": `${OK}Content-Length: -1\r\n\r\npage`,
  "an empty length": `${OK}Content-Length:\r\n\r\npage`,
  "a length before chunked": `${OK}Content-Length: 99\r\nTransfer-Encoding: chunked\r\n\r\n4\r\npage\r\n0\r\n\r\n`,
  "a length after chunked": `${OK}Transfer-Encoding: chunked\r\nContent-Length: 2\r\n\r\n4\r\npage\r\n0\r\n\r\n`,
  "chunked twice": `${OK}Transfer-Encoding: chunked\r\nTransfer-Encoding: chunked\r\n\r\n4\r\npage\r\n0\r\n\r\n`,
  "an unasked 100 Continue": `HTTP/1.1 100 Continue\r\n\r\n${OK}Content-Length: 4\r\n\r\npage`,
  "a 102 and a 103 first": `HTTP/1.1 102 P\r\n\r\nHTTP/1.1 103 E\r\nLink: </a>\r\n\r\n${OK}\r\npage`,
  "a space after a chunk's size": `${CHUNKED}4 \r\npage\r\n0\r\n\r\n`,
  "chunks that end in LF alone": `${CHUNKED}2\npa\n2\nge\n0\n\n`,
  "a chunk extension": `${CHUNKED}4;a=b\r\npage\r\n0\r\n\r\n`,
  "a space before a colon": `${OK}X-A : 1\r\nContent-Length : 4\r\n\r\npage`,
  "a space in a name": `${OK}X A: 1\r\n\r\npage`,
  "a folded header": `${OK}X-A: 1\r\n 2\r\n\r\npage`,
  "a line that is no header": `${OK}Warning in line 3\r\n: 1\r\n\r\npage`,
  "no reason phrase": "HTTP/1.1 200\r\n\r\npage",
  "a lower-case status line": "http/1.1  200 ok\r\n\r\npage",
  "an unknown version": "HTTP/1.2 200 OK\r\n\r\npage",
  "blank lines first": `\r\n\r\n${OK}\r\npage`,
  "a byte order mark first": `\xef\xbb\xbf${OK}\r\npage`,
  "HTTP/1.0, ended by closing": "HTTP/1.0 200 OK\r\n\r\npage",
  "bytes after the body": `${OK}Content-Length: 4\r\n\r\npage and more`,
  "an offer to upgrade": `${OK}Upgrade: h2,h2c\r\nConnection: Upgrade\r\nContent-Length: 4\r\n\r\npage`,
  "gzip under loose headers": `${LOOSE}Content-Encoding: gzip\n\n${gzipSync("page").toString("latin1")}`,
};

test.each(Object.entries(READABLE))("reads an answer with %s", async (_, bytes) => {
  const site = await serveRaw(bytes);
  let sends = 0;
  const response = await openClient().fetch(site.url(), { onSend: () => sends++ }, 0);
  expect(response).toMatchObject({ status: 200, text: "page" });
  expect([sends, site.sockets.length]).toEqual([1, 1]);
  expect(() => new Response(site.url(), response).headers).not.toThrow();
});

test.each([
  ["a counted body", `${OK}Content-Length: 9\r\n\r\npage`],
  [
    "a counted body, on a closing connection",
    `${OK}Connection: close\r\nContent-Length: 9\r\n\r\npage`,
  ],
  ["a chunk", `${CHUNKED}9\r\npage`],
  [
    "chunks, on a closing connection",
    `${OK}Connection: close\r\nTransfer-Encoding: chunked\r\n\r\n4\r\npage\r\n`,
  ],
  ["the headers", `${OK}Content-Type: text/h`],
  ["a loose counted body", `${LOOSE}Content-Length: 9\n\npage`],
  ["loose chunks", `${LOOSE}Transfer-Encoding: chunked\n\n4\npage\n`],
  [
    "gzip that only the close ends",
    `${OK}Content-Encoding: gzip\r\n\r\n${gzipSync("a page of text").toString("latin1", 0, 18)}`,
  ],
])("never passes on an answer that is cut within %s", async (_, bytes) => {
  const site = await serveRaw(bytes);
  expect(await verdictOf(openClient().fetch(site.url()))).toBe("connection, later");
});

test.each([OK, LOOSE])("a reset does not end a body that has no length: %j", async (status) => {
  const site = await serveRaw((socket) => socket.write(`${status}\r\npa`));
  const onHead = () => setTimeout(() => site.sockets.at(-1)!.resetAndDestroy(), 10);
  expect(await verdictOf(openClient().fetch(site.url(), { onHead }))).toBe("connection, later");
});

test.each([
  ["another protocol", "SSH-2.0-OpenSSH\r\n"],
  ["no status line", "<html>secret</html>"],
  ["lengths that disagree", `${OK}Content-Length: 4\r\nContent-Length: 5\r\n\r\nsecret`],
  ["a chunk without a size", `${CHUNKED}secret\r\n`],
])("fails for good at %s, without quoting the answer", async (_, bytes) => {
  const site = await serveRaw(bytes);
  const error = await failureOf(openClient().fetch(site.url()));
  expect(error.verdict).toBe("protocol, never");
  expect(error.message).not.toContain("secret");
});

test("reads a loose answer at the first try, over TLS and to a POST too", async () => {
  const site = await serve("TLS", ({ socket }) => socket.end(`${LOOSE}\npage`));
  const { send } = openClient();
  expect((await send(site.url(), { method: "POST", body: Buffer.from("a") })).text).toBe("page");
  expect((await send(site.url())).text).toBe("page");
});

/** Gives the nth request on each connection the nth answer, and never closes. */
const serveInTurn = (...answers) =>
  serveRaw((socket) => {
    let asked = 0;
    socket.write(answers[0]);
    socket.on("data", () => socket.write(answers[++asked] ?? ""));
  });
const [FIRST, SECOND] = ["page", "next"].map((body) => `${OK}Content-Length: 4\r\n\r\n${body}`);

test.each([
  ["a counted body", FIRST, "page"],
  ["a line end after the body", `${FIRST}\r\n`, "page"],
  ["chunks", `${CHUNKED}4\r\npage\r\n0\r\n\r\n`, "page"],
  ["a 304 that has a length", "HTTP/1.1 304 N\r\nContent-Length: 4\r\n\r\n", ""],
])("keeps the connection after %s", async (_, bytes, text) => {
  const [site, { send }] = [await serveInTurn(bytes, SECOND), openClient()];
  expect([(await send(site.url())).text, (await send(site.url())).text]).toEqual([text, "next"]);
});

test.each([
  ["a second answer that nobody asked for", FIRST + SECOND],
  ["Connection: close", FIRST.replace(OK, `${OK}Connection: close\r\n`)],
  ["a time-out that is nearly over", FIRST.replace(OK, `${OK}Keep-Alive: timeout=1\r\n`)],
  ["HTTP/1.0", FIRST.replace("1.1", "1.0")],
  ["both a length and chunks", READABLE["a length before chunked"]],
])("takes a new connection after %s", async (_, bytes) => {
  const [site, { send }] = [await serveInTurn(bytes, SECOND), openClient()];
  expect([(await send(site.url())).text, (await send(site.url())).text]).toEqual(["page", "page"]);
  expect(site.sockets).toHaveLength(2);
});

test("the late tail of one answer is never taken for the next", async () => {
  const [site, { send }] = [await serveInTurn(FIRST, `and more\r\n${SECOND}`), openClient()];
  await send(site.url());
  expect(await verdictOf(send(site.url()))).toBe("connection, resend");
  expect((await send(site.url())).text).toBe("page");
});

test("keeps to the time-out and the caps, and closes its socket", async () => {
  const site = await serveRaw((socket) => socket.write(`${LOOSE}\n${"x".repeat(100)}`));
  const { fetch } = openClient();
  expect(await verdictOf(fetch(site.url(), { maxBytes: 99 }))).toBe("tooLarge, never");
  expect(await verdictOf(fetch(site.url(), { timeoutMs: 50 }))).toBe("timeout, later");
  await eventually(site.openSockets).toBe(0);
  const wordy = await serveRaw(`${LOOSE}${"X-A: 1\n".repeat(50_000)}\n`);
  expect(await verdictOf(fetch(wordy.url()))).toBe("tooLarge, never");
});

test("gives the same for any input, however it is split, and throws only its own error", () => {
  const piece = fc.oneof(
    fc.constantFrom(OK, LOOSE, CHUNKED, "\n", "\r\n", "Content-Length: ", "4", "0", " ", ":"),
    fc.string({ unit: "binary-ascii", maxLength: 6 }),
  );
  const read = (text: string, size: number) => {
    let log = "";
    const parser = new Http1Parser({
      onHead: (...head) => (log += JSON.stringify(head)),
      onData: (chunk) => (log += chunk.toString()),
      onEnd: () => (log += "[end]"),
    });
    try {
      for (let at = 0; at < text.length; at += size)
        parser.write(Buffer.from(text.slice(at, at + size)));
      parser.end();
    } catch (error) {
      expect(error).toBeInstanceOf(TransportError);
      log += "[error]";
    }
    return log;
  };
  const property = fc.property(fc.array(piece), fc.integer({ min: 1, max: 9 }), (pieces, size) => {
    expect(read(pieces.join(""), size)).toBe(read(pieces.join(""), 1e6));
  });
  fc.assert(property, { seed: 1, numRuns: 1000 });
});
