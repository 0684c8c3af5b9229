import { crc32 } from "node:zlib";
import { peek } from "@crawl/core/internal";
import { maySayClosed, SMALL_BYTES } from "./notice.js";

// What tells whether two URLs got the same page.

/** The key of every page that says that the site is closed, whatever else it says. */
export const NOTICE = "notice";

const MOST_BYTES_READ = 262_144;

// What a server writes anew into each copy of one page: a time, a nonce, a request's id.
const TIME = /\d\d:\d\d(?::\d\d)?(?:\.\d+)?/g;
const NONCE = runOf(/[\w+-]/, 22);
const ID = runOf(/[\da-f-]/i, 9);

export interface PageKey {
  readonly key: number | typeof NOTICE;
  readonly checksum?: number;
}

interface Run {
  /** 1 for each byte that it may be made of. */
  readonly members: Uint8Array;
  readonly least: number;
}

/** A large page is read only if `isKnownLength` says that another is just as long. */
export function pageKeyOf(body: Uint8Array, isKnownLength: (length: number) => boolean): PageKey {
  const { length } = body;
  const isSmall = length <= SMALL_BYTES;
  if (!isSmall && !isKnownLength(length)) return { key: length };
  const text = peek(body, MOST_BYTES_READ);
  if (isSmall && maySayClosed(text)) return { key: NOTICE };
  const copy = Buffer.from(text.replace(TIME, ""), "latin1");
  const lasting = without(ID, without(NONCE, copy));
  return { key: isSmall ? lasting.length : length, checksum: crc32(lasting) };
}

function runOf(member: RegExp, least: number): Run {
  const isMember = (byte: number): number => Number(member.test(String.fromCharCode(byte)));
  return { members: Uint8Array.from({ length: 256 }, (_, byte) => isMember(byte)), least };
}

/** Cuts such runs out, in place. It looks back from where the next could end, and so skips most bytes. */
function without({ members, least }: Run, bytes: Buffer): Buffer {
  let kept = 0;
  let keepFrom = 0;
  for (let start = 0; start + least <= bytes.length;) {
    let at = start + least - 1;
    while (at >= start && members[bytes[at]!]) at--;
    if (at >= start) {
      start = at + 1;
      continue;
    }
    bytes.copyWithin(kept, keepFrom, start);
    kept += start - keepFrom;
    while (start < bytes.length && members[bytes[start]!]) start++;
    keepFrom = start;
  }
  return bytes.copyWithin(kept, keepFrom).subarray(0, kept + bytes.length - keepFrom);
}
