import { execFile } from "node:child_process";
import { createHash, randomBytes } from "node:crypto";
import { once } from "node:events";
import { createReadStream, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { pipeline } from "node:stream/promises";
import { promisify } from "node:util";
import { CRAWL_BIN } from "crawl-testkit";
import type { Figure } from "../figure.js";
import { MEGABYTE } from "../memory.js";
import { scratchFolder } from "../scratch-folder.js";

const FILE_BYTES = 4096 * MEGABYTE;
const BREAK_AT = 3000 * MEGABYTE;
/** Of a prime length, so that a piece in the wrong place changes the digest. */
const PATTERN = randomBytes(1_000_003);

const SPIDER = `
import { Request, Spider } from "@crawl/core";

export default class Large extends Spider {
  startRequests() {
    return [new Request(this.args.url, { saveTo: "files/", callback: this.saved })];
  }

  saved({ file }) {
    return { ...file, usage: process.resourceUsage() };
  }
}`;

/** `crawl run` saves 4 GiB over a connection that breaks once. It needs that much room in the temporary folder. */
export default async function largeFile(): Promise<Figure[]> {
  let sentBytes = 0;
  const server = createServer(({ url, headers }, response) => {
    if (url !== "/large.bin") return void response.writeHead(404).end();
    const start = Number(/\d+/.exec(headers.range ?? "0")![0]);
    const range = start > 0 && {
      "content-range": `bytes ${start}-${FILE_BYTES - 1}/${FILE_BYTES}`,
    };
    response.writeHead(range ? 206 : 200, {
      etag: '"1"',
      "content-length": FILE_BYTES - start,
      ...range,
    });
    const end = sentBytes === 0 ? BREAK_AT : FILE_BYTES;
    sentBytes += end - start;
    void pipeline(bytesBetween(start, end), response, { end: false }).then(() =>
      response.socket!.end(),
    );
  });
  await once(server.listen(0, "127.0.0.1"), "listening");

  const cwd = scratchFolder();
  writeFileSync(join(cwd, "large.js"), SPIDER);
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}/large.bin`;
  const command = [CRAWL_BIN, "run", "large.js", "-a", `url=${url}`];
  const { stdout } = await promisify(execFile)(process.execPath, command, { cwd });
  server.close();

  const { path, sha256, usage } = JSON.parse(stdout);
  const expected = await digestOf(bytesBetween(0, FILE_BYTES));
  if (sha256 !== expected || (await digestOf(createReadStream(join(cwd, path)))) !== expected)
    throw new Error("The file is not the one that was served.");
  return [
    {
      name: "peak resident memory for a 4 GiB file",
      value: usage.maxRSS / 1024,
      unit: "MB",
      atMost: 200,
    },
    {
      name: "sent twice because of the break",
      value: (sentBytes - FILE_BYTES) / MEGABYTE,
      unit: "MB",
      atMost: 10,
    },
    { name: "processor time", value: (usage.userCPUTime + usage.systemCPUTime) / 1e6, unit: "s" },
  ];
}

function* bytesBetween(start: number, end: number): Iterable<Buffer> {
  for (let at = start; at < end;) {
    const piece = PATTERN.subarray(at % PATTERN.length).subarray(0, end - at);
    at += piece.length;
    yield piece;
  }
}

async function digestOf(chunks: Iterable<Buffer> | AsyncIterable<Buffer>): Promise<string> {
  const hash = createHash("sha256");
  for await (const chunk of chunks) hash.update(chunk);
  return hash.digest("hex");
}
