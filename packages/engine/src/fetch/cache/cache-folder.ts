import { hash } from "node:crypto";
import { access, constants, mkdir, readdir, readFile, rm, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { SetupError, type Spider } from "@crawl/core";
import type { RequestRecord } from "@crawl/core/internal";
import type { WholeResponse } from "../../transport/transport.js";
import { writingTo } from "../../items/files/write-error.js";
import { withDescriptor } from "../../lib/lack-of-files.js";
import { keyOf } from "../../store/fingerprint.js";
import type { Moment, SessionState } from "./sessions.js";

// The layout of a cache. Every name is a digest or a number.
//
//   v2/PLACE/VARIANT-N-RUN   the answer that a run got when it asked for the Nth time
//   v1/PLACE                 the one answer that the first format kept, for whoever asked
//   v2/PLACE/heir            the VARIANT that the v1 answer has been taken to belong to

const NEWLINE = 10;

export interface CacheEntry {
  readonly response: WholeResponse;
  readonly storedAtMs: number;
  readonly answered: Moment;
  /** Absent if cookies play no part. */
  readonly standing?: SessionState;
}

/**
 * Responses kept for replay, one file each: a line of JSON, then the decompressed body. A file that
 * cannot be read is a miss.
 */
export class Cache {
  static async open(folder: string, spider: Spider): Promise<Cache> {
    try {
      await mkdir(join(folder, "v2"), { recursive: true, mode: 0o700 }); // It holds cookies.
      await access(join(folder, "v2"), constants.W_OK);
    } catch (cause) {
      const problem = (cause as NodeJS.ErrnoException).code;
      throw new SetupError(
        `Cannot keep a cache in ${folder} (${problem}). Choose another folder.`,
        { cause },
      );
    }
    return new Cache(folder, spider);
  }

  private constructor(
    private readonly folder: string,
    private readonly spider: Spider,
  ) {}

  placeOf(request: RequestRecord): string {
    // One URL can answer differently at the end of a redirect: after a login, or a cookie wall.
    const route = [request.cookieJar, request.unfilteredChain, request.redirects];
    const name = hash("sha256", JSON.stringify([keyOf(request, this.spider), ...route]));
    return join(name.slice(0, 2), name.slice(2, 32));
  }

  /** What each run got for one look-up, the newest first. */
  async entries(place: string, name: string): Promise<CacheEntry[]> {
    const folder = join(this.folder, "v2", place);
    const names = await withDescriptor(() => readdir(folder)).catch((): string[] => []);
    const files = names.filter((each) => each.startsWith(`${name}-`));
    const entries = await Promise.all(files.map((each) => read(join(folder, each))));
    return entries.filter((each) => each !== undefined).sort((a, b) => b.storedAtMs - a.storedAtMs);
  }

  /** The first format did not note the headers, so its answer goes to the first variant that asks. */
  async inherit(place: string, variant: string): Promise<CacheEntry | undefined> {
    const entry = await read(join(this.folder, "v1", place));
    if (!entry) return undefined;
    const file = join(this.folder, "v2", place, "heir");
    await this.#makeFolderFor(file);
    const heir = await withDescriptor(() => writeFile(file, variant, { flag: "wx" })).then(
      () => variant,
      () => withDescriptor(() => readFile(file, "utf8")).catch(() => undefined),
    );
    return heir === variant ? { ...entry, answered: { run: "v1", tick: 0 } } : undefined;
  }

  /** Gives the way to remove the entry. */
  async put(
    place: string,
    name: string,
    { response, ...rest }: CacheEntry,
  ): Promise<() => Promise<void>> {
    const { status, headers, isPublic, body } = response;
    const head = JSON.stringify({ status, headers, isPublic, size: body.length, ...rest });
    const file = join(this.folder, "v2", place, `${name}-${rest.answered.run}`);
    await this.#makeFolderFor(file);
    // A file that is cut short is a miss, by its size.
    const written = withDescriptor(() => writeFile(file, [`${head}\n`, body]));
    await writingTo(this.folder, written);
    return () => rm(file, { force: true }).catch(() => {});
  }

  async #makeFolderFor(file: string): Promise<void> {
    await writingTo(this.folder, mkdir(dirname(file), { recursive: true, mode: 0o700 }));
  }
}

async function read(file: string): Promise<CacheEntry | undefined> {
  try {
    const bytes = await withDescriptor(() => readFile(file));
    const headEnd = bytes.indexOf(NEWLINE);
    const { status, headers, isPublic, size, ...rest } = JSON.parse(
      bytes.toString("utf8", 0, headEnd),
    );
    const body = bytes.subarray(headEnd + 1);
    if (body.length !== size) return undefined;
    return { ...rest, response: { status, headers, isPublic, body, wireBytes: 0 } };
  } catch {
    return undefined;
  }
}
