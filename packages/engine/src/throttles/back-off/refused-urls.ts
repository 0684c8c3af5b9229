import { crc32 } from "node:zlib";

/** A URL that was refused lately, and has not been served since. */
export interface RefusedUrl {
  /** A hash, for URLs can be long and can hold secrets. */
  id: number;
  /** The domain's count of served requests when it was first refused, and last. */
  servedAtFirst: number;
  served: number;
  refusals: number;
  /** How often it has been refused again although other URLs were served in between. */
  repeats: number;
}

/** Bounds the state, at four times the default number of requests in flight. */
const MOST_URLS = 64;

/** Records a refusal in the list, and gives the URL's entry. */
export function noteRefusal(list: RefusedUrl[], url: string, served: number): RefusedUrl {
  const id = crc32(url);
  let entry = list.find((known) => known.id === id);
  if (!entry) {
    if (list.length >= MOST_URLS) list.shift();
    list.push((entry = { id, served, servedAtFirst: served, refusals: 0, repeats: 0 }));
  }
  entry.refusals++;
  if (served > entry.served) entry.repeats++;
  entry.served = served;
  return entry;
}

/** Takes a URL off the list, and tells whether it was there. */
export function noteServed(list: RefusedUrl[], url: string): boolean {
  if (list.length === 0) return false;
  const id = crc32(url);
  const index = list.findIndex((known) => known.id === id);
  if (index >= 0) list.splice(index, 1);
  return index >= 0;
}

/** It is refused while others are served. The second time, that is hardly chance. */
export function isAlwaysRefused({ repeats }: RefusedUrl): boolean {
  return repeats >= 2;
}

/** If four URLs were first refused within eight pages, none of them is the cause. Tells if so. */
export function acquitIfSiteWide(list: RefusedUrl[], served: number): boolean {
  if (list.filter((url) => served - url.servedAtFirst < 8).length < 4) return false;
  for (const url of list) url.repeats = 0;
  return true;
}
