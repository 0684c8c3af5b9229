import { crc32 } from "node:zlib";

/** A URL that was refused lately. */
export interface RefusedUrl {
  /** A hash, for URLs can be long and can hold secrets. */
  id: number;
  /** The domain's count of served requests when it was last refused. */
  served: number;
  /** How often it has been refused again although other URLs were served in between. */
  repeats: number;
  /** The gap to return to if it proves to have slowed the domain for nothing. */
  formerGapMs?: number;
}

const MOST_URLS = 32;

/** Records a refusal in the list, and gives the URL's entry. */
export function noteRefusal(list: RefusedUrl[], url: string, served: number): RefusedUrl {
  const id = crc32(url);
  let entry = list.find((known) => known.id === id);
  if (!entry) {
    if (list.length >= MOST_URLS) list.shift();
    list.push((entry = { id, served, repeats: 0 }));
  }
  if (served > entry.served) entry.repeats++;
  entry.served = served;
  return entry;
}
