import { stat } from "node:fs/promises";
import { join } from "node:path";
import { LRUCache } from "lru-cache";
import type { Cache } from "../fetch/cache/cache-folder.js";
import { type FileNote, NOTES } from "../store/notes.js";
import type { Uses } from "../store/run-parts.js";
import type { Wanted } from "./wanted.js";

/** Some 50 MB. A saved job has the rest in its notes. */
const MOST_IN_MEMORY = 100_000;

export interface SavedParts extends Uses<"job" | "pass" | "commits" | "clock"> {
  cache: Cache | undefined;
}

/** What is known of the files that have been saved. Each is given only while it is on disk, unchanged. */
export class SavedFiles {
  /** The latest of this run, by `Wanted.id`. */
  readonly #latest = new LRUCache<string, { key: string; note: FileNote }>({ max: MOST_IN_MEMORY });
  /** Those that `#latest` has dropped for the same file in another place, by `Wanted.key`. */
  readonly #others = new LRUCache<string, FileNote>({ max: MOST_IN_MEMORY });

  constructor(private readonly parts: SavedParts) {}

  /** What was last saved of this file in this place, in any pass. It may be gone. */
  async last({ id, key }: Wanted): Promise<FileNote | undefined> {
    const latest = this.#latest.get(id);
    if (latest?.key === key) return latest.note;
    return this.#others.get(key) ?? NOTES.file.read(this.parts.job, key);
  }

  /** The same file, as this run has saved it in any place. */
  elsewhere({ id }: Wanted): Promise<FileNote | undefined> {
    return ifIntact(this.#latest.get(id)?.note);
  }

  /** `--cache` keeps only the note, since the file is on disk already. */
  async cached({ key }: Wanted): Promise<FileNote | undefined> {
    const [entry] = (await this.parts.cache?.entries(placeOf(key), "note")) ?? [];
    return ifIntact(entry && JSON.parse(Buffer.from(entry.response.body).toString()));
  }

  /** Once this resolves, the job's other workers know of it. */
  async remember({ id, key }: Wanted, note: FileNote): Promise<void> {
    const { commits, cache, clock } = this.parts;
    const latest = this.#latest.get(id);
    if (latest && latest.key !== key) this.#others.set(latest.key, latest.note);
    this.#latest.set(id, { key, note });
    await commits.commit({ notes: NOTES.file.write(new Map(), note, key) });
    const body = Buffer.from(JSON.stringify(note));
    await cache?.put(placeOf(key), "note", {
      response: { status: 200, headers: {}, isPublic: true, body, wireBytes: 0 },
      storedAtMs: clock.now(),
      answered: { run: "last", tick: 0 },
    });
  }
}

/** The note, unless its file has been deleted, edited or replaced since. */
export async function ifIntact(note: FileNote | undefined): Promise<FileNote | undefined> {
  const found = note && (await stat(note.file.path).catch(() => undefined));
  return found?.size === note?.file.bytes && found?.mtimeMs === note?.modifiedAtMs
    ? note
    : undefined;
}

function placeOf(key: string): string {
  return join("files", key.slice(0, 2), key.slice(2));
}
