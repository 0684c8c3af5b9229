import { createHash } from "node:crypto";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { Request, type RequestOptions, type Response, type RunOptions } from "@crawl/core";
import { tempFolder } from "crawl-testkit";
import { onTestFinished } from "vitest";
import { Reader } from "../transport/http/testing/crawl.helper.js";
import type { Handler } from "../transport/http/testing/servers.helper.js";

export const sha256 = (bytes: Uint8Array | string) =>
  createHash("sha256").update(bytes).digest("hex");

/** Bytes that never repeat, so that a piece in the wrong place shows. */
export const bytesOf = (seed: string, outputLength = 200_000) =>
  createHash("shake128", { outputLength }).update(seed).digest();

export interface Serving {
  headers?: Record<string, string>;
  /** The connection breaks after this many bytes of the answer. */
  cutAfter?: number;
  /** It overlooks these headers of the request. */
  ignores?: string[];
  /** It gives no more than this in answer to a range. */
  mostBytes?: number;
}

/** Serves a file as RFC 9110 says, with an ETag unless it is given other headers. */
export function file(body: Buffer, serving: Serving = {}): Handler {
  const { headers = { etag: `"${sha256(body)}"` }, cutAfter, ignores = [], mostBytes } = serving;
  return (request, response) => {
    const asked = (name: string) => (ignores.includes(name) ? undefined : request.headers[name]);
    const isCurrent = (value: unknown) =>
      value !== undefined && [headers.etag, headers["last-modified"]].includes(value as string);
    if (isCurrent(asked("if-none-match") ?? asked("if-modified-since")))
      return response.writeHead(304).end();
    const isRange = asked("range") && (!asked("if-range") || isCurrent(asked("if-range")));
    const start = isRange ? Number(/\d+/.exec(String(asked("range")))![0]) : 0;
    if (isRange && start >= body.length) return response.writeHead(416).end();
    const piece = body.subarray(start, isRange && mostBytes ? start + mostBytes : undefined);
    const range = `bytes ${start}-${start + piece.length - 1}/${body.length}`;
    response.writeHead(isRange ? 206 : 200, {
      ...headers,
      "content-length": piece.length,
      ...(isRange && { "content-range": range }),
    });
    if (cutAfter === undefined || cutAfter >= piece.length) return response.end(piece);
    response.write(piece.subarray(0, cutAfter), () => setTimeout(() => response.destroy(), 30));
    return undefined;
  };
}

export class Saver extends Reader {
  saved({ file: saved, status, body }: Response) {
    return { ...saved, status, bodyBytes: body.length };
  }
}

/** A folder to save to, for any number of crawls. */
export function disk() {
  const root = tempFolder(onTestFinished);
  const saveTo = join(root, "files/");
  const request = (url: string, options?: RequestOptions) =>
    new Request(url, { saveTo, callback: "saved", ...options });
  return {
    root,
    saveTo,
    request,
    nightly: { state: join(root, "state"), recrawl: true },
    /** Hidden ones too. */
    names: () => readdirSync(saveTo).sort(),
    digests: () => readdirSync(saveTo).map((name) => sha256(readFileSync(saveTo + name))),
    async run(what: string | Request[] | Reader, options: RunOptions = {}) {
      const seeds = typeof what === "string" ? [request(what)] : what;
      const spider = seeds instanceof Reader ? seeds : new Saver(seeds);
      const result = await spider.start({ logLevel: "silent", ...options });
      return { ...result, errors: spider.errors, kinds: spider.errors.map(({ kind }) => kind) };
    },
  };
}
