import { crc32 } from "node:zlib";

// What tells whether two URLs got the same page.

/** The key of every page that says that the site is closed, whatever else it says. */
export const NOTICE = "notice";

/** Most walls' pages are no larger. Reading every page as text would slow every crawl. */
const SMALL_BYTES = 16_384;
const MOST_BYTES_READ = 262_144;
const HEADING = /<(?:title|h1|h2)\b[^<>]*>([^<]{1,200})|^[^<]{1,200}$/gi;
/** A match only calls for a test, so a real page with such a title costs one request. */
const SAYS_CLOSED =
  /maintenance|wartung|mantenimiento|manuten[^ ]{2,5}(?:ne|o)\b|back (?:soon|shortly)|be (?:right )?back|try (?:again )?later|temporarily|service unavailable|too many requests|access denied|just a moment|session (?:has )?expired/i;
/** What a server writes anew into each copy of one page: a time, a request's id, a nonce. */
const GENERATED = /\d\d:\d\d(?::\d\d)?(?:\.\d+)?|\b[\da-f][\da-f-]{8,}|\b[\w+-]{22,}/gi;

export interface PageKey {
  readonly key: number | typeof NOTICE;
  readonly checksum?: number;
}

/** A large page is read only if `isKnownLength` says that another is just as long. */
export function pageKeyOf(body: Uint8Array, isKnownLength: (length: number) => boolean): PageKey {
  const { buffer, byteOffset, length } = body;
  const isSmall = length <= SMALL_BYTES;
  if (!isSmall && !isKnownLength(length)) return { key: length };
  const text = Buffer.from(buffer, byteOffset, length).toString("latin1", 0, MOST_BYTES_READ);
  if (isSmall && text.match(HEADING)?.some((heading) => SAYS_CLOSED.test(heading)))
    return { key: NOTICE };
  const lasting = text.replace(GENERATED, "");
  return { key: isSmall ? lasting.length : length, checksum: crc32(lasting) };
}
