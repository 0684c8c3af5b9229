import { hash, randomUUID } from "node:crypto";
import { existsSync } from "node:fs";
import { access, constants, mkdir, readFile, rename, rm, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { SetupError, type Spider } from "@crawl/core";
import type { RequestRecord } from "@crawl/core/internal";
import type { WireResponse } from "../http/transport.js";
import { writingTo } from "../outputs/sink.js";
import { keyOf } from "./fingerprint.js";

const FORMAT = "v1";
const NEWLINE = 10;

/**
 * Responses kept for replay, one file each: a line of JSON, then the decompressed body. A file that
 * cannot be read is a miss.
 */
export class Cache {
  readonly #folder: string;
  readonly #spider: Spider;

  static async open(folder: string, spider: Spider): Promise<Cache> {
    try {
      await mkdir(join(folder, FORMAT), { recursive: true, mode: 0o700 }); // It holds cookies.
      await access(join(folder, FORMAT), constants.W_OK);
    } catch (cause) {
      const problem = (cause as NodeJS.ErrnoException).code;
      throw new SetupError(
        `Cannot keep a cache in ${folder} (${problem}). Choose another folder.`,
        { cause },
      );
    }
    return new Cache(join(folder, FORMAT), spider);
  }

  private constructor(folder: string, spider: Spider) {
    this.#folder = folder;
    this.#spider = spider;
  }

  has(request: RequestRecord): boolean {
    return existsSync(this.#fileOf(request));
  }

  async get(request: RequestRecord, notBeforeMs: number): Promise<WireResponse | undefined> {
    try {
      const bytes = await readFile(this.#fileOf(request));
      const headEnd = bytes.indexOf(NEWLINE);
      const { status, headers, isPublic, size, storedAtMs } = JSON.parse(
        bytes.toString("utf8", 0, headEnd),
      );
      const body = bytes.subarray(headEnd + 1);
      if (body.length !== size || storedAtMs < notBeforeMs) return undefined;
      return { status, headers, isPublic, body, wireBytes: 0 };
    } catch {
      return undefined;
    }
  }

  async put(request: RequestRecord, response: WireResponse, storedAtMs: number): Promise<void> {
    const { status, headers, isPublic, body } = response;
    const head = JSON.stringify({ status, headers, isPublic, size: body.length, storedAtMs });
    const file = this.#fileOf(request);
    const draft = `${file}.${randomUUID()}`;
    try {
      await writingTo(this.#folder, mkdir(dirname(file), { recursive: true, mode: 0o700 }));
      await writingTo(this.#folder, writeFile(draft, [`${head}\n`, body]));
    } catch (error) {
      await rm(draft, { force: true });
      throw error;
    }
    await rename(draft, file);
  }

  #fileOf(request: RequestRecord): string {
    // One URL can answer differently at the end of a redirect: after a login, or a cookie wall.
    const route = [request.cookieJar, request.unfilteredChain, request.redirects];
    const name = hash("sha256", JSON.stringify([keyOf(request, this.#spider), ...route]));
    return join(this.#folder, name.slice(0, 2), name.slice(2, 32));
  }
}
