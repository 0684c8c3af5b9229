import type { Database } from "./database.js";

/** With `itemKey`: the key as JSON, under a unique index. */
export const KEY = "_key";
/** With a saved job: `WRITER-NUMBER` of the batch that added the row, for taking it back after a kill. */
export const BATCH = "_batch";
/** The fields that came when the table had no room for more columns, as JSON. */
export const EXTRA = "_extra";
export const OWN_COLUMNS = [EXTRA, KEY, BATCH];

/** PostgreSQL would cut a longer name in silence. */
const MOST_BYTES = 63;

interface Place {
  db: Pick<Database, "fold" | "reserved">;
  /** All the table's columns. */
  existing: readonly string[];
  /** Those that other fields have. */
  taken: readonly string[];
}

/** The column for a new field: one that the user has made for it, or else a name that is free. */
export function columnName(field: string, { db, existing, taken }: Place): string {
  const used = new Set([...taken, ...OWN_COLUMNS, ...db.reserved].map((name) => db.fold(name)));
  const free = existing.filter((name) => !used.has(db.fold(name)));
  const base = field.replace(/[\p{Cc}\p{Cs}]/gu, "_") || "_";
  for (let number = 1; ; number++) {
    const suffix = number === 1 ? "" : `_${number}`;
    const name = cut(base, MOST_BYTES - suffix.length) + suffix;
    if (used.has(db.fold(name))) continue;
    // A column that was written without quotes may have lost its capitals.
    const isSame = (each: string): boolean => each.toLowerCase() === name.toLowerCase();
    return free.includes(name) ? name : (free.find(isSame) ?? name);
  }
}

function cut(text: string, bytes: number): string {
  return text.slice(0, new TextEncoder().encodeInto(text, new Uint8Array(bytes)).read);
}
