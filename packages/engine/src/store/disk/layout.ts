import type { ClassicLevel } from "classic-level";

// The keys of a saved job's store. Every later version must be able to read these.
//
//   f QUEUE \0 PLACE   a pending request: its 24-digit key, then its record (see record-codec.ts).
//                      Leasing writes nothing, so what was leased is simply there after a crash
//   j                  the job's `Totals`, as JSON
//   k KEY              the number of the last pass that saw this key
//   n NAME             a note (see saved/, where each kind has its file). Notes and their fields may
//                      be added without a new format, if their absence means what it did before
//   q QUEUE            for a queue with pending requests: its first PLACE, then how many it has
//
// A PLACE sorts as requests are to be taken: 16 hex digits for the priority, and 12 for the id.

export type Database = ClassicLevel<string, string>;
export type Write = { type: "put"; key: string; value: string } | { type: "del"; key: string };

export interface Totals {
  nextId: number;
  pass: number;
  /** For each callback and errback, how often pending requests name it. */
  handlers: [name: string, count: number][];
}

/** In the job's folder: the file that gives its format, the store, and the trail of crashes. */
export const MARKER = "crawl-job.json";
export const STORE = "crawl-store";
export const CRASH_FILE = "crawl-trail";

export const TOTALS_KEY = "j";
export const KEY_DIGITS = 24;
export const PLACE_DIGITS = 28;
export const LAST_PLACE = "f".repeat(PLACE_DIGITS);
const PRIORITY_DIGITS = 16;

export const requestKey = (queue: string, place: string): string => `f${queue}\0${place}`;
export const seenKey = (key: string): string => `k${key}`;
export const noteKey = (name: string): string => `n${name}`;
export const queueKey = (queue: string): string => `q${queue}`;

/** Puts a value, or deletes the key if there is none. */
export function write(key: string, value: string | undefined): Write {
  return value === undefined ? { type: "del", key } : { type: "put", key, value };
}

/** For so few keys, the trip to another thread takes longer than the reading. */
const FEW_KEYS = 8;

export async function valuesOf(store: Database, keys: string[]): Promise<(string | undefined)[]> {
  // Not `hasMany`, which seeks with an iterator and so goes without the Bloom filters.
  return keys.length > FEW_KEYS ? store.getMany(keys) : keys.map((key) => store.getSync(key));
}

/** The entries whose keys begin with `prefix`, in batches, with the key's first letter taken off. */
export async function* entriesOf(
  store: Database,
  prefix: string,
): AsyncIterable<[string, string][]> {
  const iterator = store.iterator({ gte: prefix, highWaterMarkBytes: 64 * 1024 });
  try {
    for (;;) {
      const entries = await iterator.nextv(1000);
      const wanted = entries.filter(([key]) => key.startsWith(prefix));
      yield wanted.map(([key, value]) => [key.slice(1), value]);
      if (entries.length === 0 || wanted.length < entries.length) return;
    }
  } finally {
    await iterator.close();
  }
}

const double = Buffer.alloc(8);

export function placeOf(priority: number, id: number): string {
  double.writeDoubleBE(priority === 0 ? 0 : priority);
  return flipIfPositive().toString("hex") + id.toString(16).padStart(12, "0");
}

export function priorityAt(place: string): number {
  double.write(place, "hex");
  return flipIfPositive().readDoubleBE();
}

export function idAt(place: string): number {
  return Number.parseInt(place.slice(PRIORITY_DIGITS), 16);
}

export function haveSamePriority(a: string, b: string): boolean {
  return a.startsWith(b.slice(0, PRIORITY_DIGITS));
}

/** Flipping all but the sign of the positive ones makes doubles sort from high to low as bytes. */
function flipIfPositive(): Buffer {
  if (double[0]! < 0x80) for (let at = 0; at < 8; at++) double[at]! ^= at === 0 ? 0x7f : 0xff;
  return double;
}
