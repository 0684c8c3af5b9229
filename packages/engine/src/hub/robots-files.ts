import { LRUCache } from "lru-cache";
import { alarm, type Alarm } from "../lib/alarms.js";
import type { RobotsName, SharedRobots } from "./link.js";
import type { Member } from "./member.js";
import type { DomainParts } from "./shared-domain.js";

const MOST_BYTES = 32 * 1024 * 1024;
/** About what an entry costs beside its file. */
const ENTRY_BYTES = 500;
/** Longer than a fetch may take. The fetcher has hung then, or is held by limits of its own. */
const LONGEST_FETCH_MS = 15_000;

interface Kept {
  readonly file: SharedRobots;
  readonly freshUntilMs: number;
}

export interface Reader {
  readonly member: Member;
  readonly name: RobotsName;
  /** Whether the site's own limits keep it from fetching, as they would any other. */
  isHeld(): boolean;
  /** With no file, the reader is to fetch it. */
  give(file: SharedRobots | undefined): void;
}

interface Fetch {
  readonly fetcher: Member;
  waiting: Reader[];
  readonly overdue: Alarm;
}

/** Each origin's robots.txt. One crawl fetches it while the others wait, and a failure is not kept. */
export class RobotsFiles {
  readonly #kept = new LRUCache<string, Kept>({
    maxSize: MOST_BYTES,
    sizeCalculation: ({ file }) => file.body.length + ENTRY_BYTES,
  });
  readonly #fetches = new Map<string, Fetch>();

  constructor(private readonly parts: DomainParts) {}

  get(reader: Reader): void {
    const { clock, alarms } = this.parts;
    const { origin } = reader.name;
    const file = this.#fresh(origin) ?? this.#fresh(personalKey(reader.name));
    if (file) return reader.give(file);
    const fetch = this.#fetches.get(origin);
    if (fetch) return void fetch.waiting.push(reader);
    const allowTime = (): void => alarms.set(overdue, clock.now() + LONGEST_FETCH_MS);
    const overdue = alarm(() => (reader.isHeld() ? allowTime() : this.#end(origin)));
    allowTime();
    this.#fetches.set(origin, { fetcher: reader.member, waiting: [], overdue });
    reader.give(undefined);
  }

  put(member: Member, name: RobotsName, file: SharedRobots | undefined): void {
    if (file) {
      // A copy, since a small buffer may be a view that keeps a large one alive.
      const own = { ...file, body: new Uint8Array(file.body) };
      const freshUntilMs = this.parts.clock.now() + file.freshForMs;
      this.#kept.set(file.isPersonal ? personalKey(name) : name.origin, {
        file: own,
        freshUntilMs,
      });
    }
    if (file?.isPersonal === false || this.#fetches.get(name.origin)?.fetcher === member)
      this.#end(name.origin);
  }

  leave(member: Member): void {
    for (const [origin, fetch] of [...this.#fetches]) {
      fetch.waiting = fetch.waiting.filter((reader) => reader.member !== member);
      if (fetch.fetcher === member) this.#end(origin);
    }
  }

  /** Those who waited get the file, or else the first of them fetches it. */
  #end(origin: string): void {
    const fetch = this.#fetches.get(origin);
    if (!fetch) return;
    this.#fetches.delete(origin);
    this.parts.alarms.set(fetch.overdue, Infinity);
    for (const reader of fetch.waiting) this.get(reader);
  }

  #fresh(key: string): SharedRobots | undefined {
    const kept = this.#kept.get(key);
    const freshForMs = (kept?.freshUntilMs ?? 0) - this.parts.clock.now();
    return kept && freshForMs > 0 ? { ...kept.file, freshForMs } : undefined;
  }
}

function personalKey({ origin, asker }: RobotsName): string {
  return `${origin} ${asker}`;
}
