import { readdir, readFile, stat } from "node:fs/promises";
import { join } from "node:path";
import crc32c from "crc-32/crc32c.js";

// LevelDB skips the damaged parts of its log, and deletes the tables that a damaged manifest leaves
// out. Opening would lose requests in silence and destroy the evidence, so the files are read first.

export interface Damage {
  readonly what: string;
  /** Cut to this length, the log holds the job as it was at an earlier commit of its last run. */
  readonly sound?: { file: string; bytes: number };
}

/** LevelDB's log format: blocks of fragments, each with a header of checksum, length and type. */
const BLOCK_BYTES = 32_768;
const HEADER_BYTES = 7;
const [WHOLE, FIRST, LAST] = [1, 2, 4];
/** A run begins its pass in up to this many writes. A log cut before them would undo that. */
const OPENING_WRITES = 3;

/** What is wrong with a database's files, if anything. It does not read inside the tables. */
export async function findDamage(location: string): Promise<Damage | undefined> {
  const names = await readdir(location);
  if (!names.includes("CURRENT")) return { what: "the file CURRENT is missing" };
  const manifest = (await readFile(join(location, "CURRENT"), "latin1")).trim();
  if (!names.includes(manifest)) return { what: "the manifest that CURRENT names is missing" };
  const edits = readRecords(await readFile(join(location, manifest)));
  if (edits.brokenAt !== undefined || edits.records.length === 0)
    return { what: `${manifest} is unreadable` };

  const { firstLog, tables } = contentsOf(edits.records);
  for (const [number, bytes] of tables) {
    const name = nameOf(number, "ldb");
    if (!names.includes(name)) return { what: `the table ${name} is missing` };
    const { size } = await stat(join(location, name));
    if (size < bytes) return { what: `the table ${name} has ${size} of its ${bytes} bytes` };
  }
  if (firstLog > 0 && !names.includes(nameOf(firstLog, "log")))
    return { what: `the log ${nameOf(firstLog, "log")}, which ${manifest} names, is missing` };

  const logs = names.filter((name) => name.endsWith(".log") && parseInt(name) >= firstLog);
  for (const name of logs) {
    const file = join(location, name);
    const { records, brokenAt } = readRecords(await readFile(file));
    if (brokenAt === undefined) continue;
    const canCut = logs.length === 1 && records.length >= OPENING_WRITES;
    const sound = canCut ? { file, bytes: brokenAt } : undefined;
    return { what: `the log ${name} is unreadable at byte ${brokenAt}`, sound };
  }
  return undefined;
}

function nameOf(number: number, extension: string): string {
  return `${String(number).padStart(6, "0")}.${extension}`;
}

/** The records of a log or a manifest. A last one that a crash left unfinished is no damage. */
function readRecords(file: Buffer): { records: Buffer[]; brokenAt?: number } {
  const records: Buffer[] = [];
  let fragments: Buffer[] = [];
  for (let at = 0; at + HEADER_BYTES <= file.length;) {
    const room = BLOCK_BYTES - (at % BLOCK_BYTES);
    if (room < HEADER_BYTES) {
      at += room;
      continue;
    }
    const [end, type] = [at + HEADER_BYTES + file.readUInt16LE(at + 4), file[at + 6]!];
    const isHeader = end - at <= room && type >= WHOLE && type <= LAST;
    if (!isHeader || checksumOf(file.subarray(at + 6, end)) !== file.readUInt32LE(at)) {
      const isLast = file.subarray(isHeader ? end : at + HEADER_BYTES).every((byte) => byte === 0);
      const isCutOff = isHeader && end > file.length;
      // A power cut leaves zeros at the end. That is no damage, if the opening writes are intact.
      return isCutOff || (isLast && records.length >= OPENING_WRITES)
        ? { records }
        : { records, brokenAt: at };
    }
    if (type <= FIRST) fragments = [];
    fragments.push(file.subarray(at + HEADER_BYTES, end));
    if (type === WHOLE || type === LAST) records.push(Buffer.concat(fragments));
    at = end;
  }
  return { records };
}

/** For each tag in a manifest, the fields that follow: `n` is a number, and `s` a string. */
const FIELDS = ["", "s", "n", "n", "n", "ns", "nn", "nnnss", "", "n"];
const [LOG_TAG, DELETED_TAG, ADDED_TAG] = [2, 6, 7];

/** By the manifest: the number of the oldest log in use, and the size of each table in use. */
function contentsOf(edits: Buffer[]): { firstLog: number; tables: Map<number, number> } {
  const contents = { firstLog: 0, tables: new Map<number, number>() };
  for (const edit of edits) {
    let at = 0;
    const varint = (): number => {
      const byte = edit[at++] ?? 0;
      return byte < 128 ? byte : byte - 128 + 128 * varint();
    };
    while (at < edit.length) {
      const tag = varint();
      const [first = 0, table = 0, bytes = 0] = Array.from(FIELDS[tag] ?? "", (field) => {
        const value = varint();
        if (field === "s") at += value;
        return value;
      });
      if (tag === LOG_TAG) contents.firstLog = first;
      if (tag === DELETED_TAG) contents.tables.delete(table);
      if (tag === ADDED_TAG) contents.tables.set(table, bytes);
    }
  }
  return contents;
}

/** CRC-32C, masked as LevelDB stores it. */
function checksumOf(bytes: Uint8Array): number {
  const crc = crc32c.buf(bytes);
  return (((crc >>> 15) | (crc << 17)) + 0xa282ead8) >>> 0;
}
