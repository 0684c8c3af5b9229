import type { Socket } from "node:net";
import type { Outgoing } from "../outgoing.js";
import type { Transfer } from "../transfer.js";
import { asTransportError } from "../../transport.js";
import { brokenConnection } from "./connection.js";
import { LenientParser } from "./lenient-parser.js";

/** Carries one transfer and closes the socket, so a misread answer cannot spill into another. */
export function carryLeniently(transfer: Transfer, socket: Socket): void {
  const parser = new LenientParser(transfer);
  const parse = (step: () => void): void => {
    try {
      step();
    } catch (error) {
      transfer.fail(asTransportError(error));
    }
  };
  transfer.abandon = () => socket.destroy();
  transfer.flow = socket;
  socket.on("data", (bytes: Buffer) => parse(() => parser.write(bytes)));
  socket.on("end", () => parse(() => parser.end()));
  socket.on("close", () => {
    if (!transfer.isOpen) return;
    transfer.fail(brokenConnection(transfer, "later", socket.errored ?? undefined));
  });
  transfer.onSend();
  socket.resume().write(serialize(transfer.outgoing));
}

function serialize({ method, path, headers, body }: Outgoing): Buffer {
  const lines = Object.entries(headers).map(([name, value]) => `${name}: ${value}`);
  const head = [`${method} ${path} HTTP/1.1`, ...lines, "connection: close", "", ""].join("\r\n");
  return Buffer.concat([Buffer.from(head, "latin1"), body ?? Buffer.alloc(0)]);
}
