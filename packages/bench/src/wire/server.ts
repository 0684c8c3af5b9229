import { createServer } from "node:http";
import type { AddressInfo } from "node:net";

// Answers every request with a tiny page, and never closes a connection itself.
const PAGE = Buffer.from("<!doctype html><title>A tiny page</title><p>Hello.</p>");
const HEADERS = { "content-type": "text/html", "content-length": PAGE.length };
let openSockets = 0;
let peakSockets = 0;

const server = createServer({ keepAliveTimeout: 0 }, ({ url }, response) => {
  if (url === "/robots.txt") response.writeHead(404).end();
  else response.writeHead(200, HEADERS).end(PAGE);
});
server.on("connection", (socket) => {
  peakSockets = Math.max(peakSockets, ++openSockets);
  socket.on("close", () => openSockets--);
});
server.listen(0, "127.0.0.1", () => process.send!((server.address() as AddressInfo).port));
process.on("message", () => process.send!(peakSockets)).on("disconnect", () => process.exit());
