// The keys of a saved job's database. Every later version must be able to read these.
//
//   f QUEUE \0 PLACE   a pending request: its 24-digit key, then its record (see record-codec.ts).
//                      Leasing writes nothing, so what was leased is simply there after a crash
//   j                  the job's `Totals`, as JSON
//   k KEY              the number of the last pass that saw this key
//   n NAME             a note (see notes.ts). Notes and their fields may be added without a new
//                      format, if a version that ignores them would still crawl the job rightly
//   q QUEUE            for a queue with pending requests: its first PLACE, then how many it has
//
// A PLACE sorts as requests are to be taken: 16 hex digits for the priority, and 12 for the id.

export interface Totals {
  nextId: number;
  pass: number;
  /** Every callback and errback that a pending request may name. The count is not used. */
  handlers: [name: string, count: number][];
}

/** In the job's folder: the file that gives its format, the database, and the crash counts. */
export const MARKER = "crawl-job.json";
export const STORE = "crawl-store";
export const CRASH_FILE = "crawl-trail";

export const TOTALS_KEY = "j";
export const ALL_REQUESTS = "f";
export const KEY_DIGITS = 24;
export const PLACE_DIGITS = 28;
export const LAST_PLACE = "f".repeat(PLACE_DIGITS);
const PRIORITY_DIGITS = 16;

export const requestKey = (queue: string, place: string): string => `f${queue}\0${place}`;
export const seenKey = (key: string): string => `k${key}`;
export const noteKey = (name: string): string => `n${name}`;
export const queueKey = (queue: string): string => `q${queue}`;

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
