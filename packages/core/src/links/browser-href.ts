const RAW_IN_NODE = /[|^]/g;

/** A URL as Chromium spells it. It escapes `|` and `^` in a path, and some servers refuse them raw. */
export function browserHref(url: URL): string {
  const { href } = url;
  if (href.search(RAW_IN_NODE) < 0 || !/^https?:/.test(href)) return href;
  return href.replace(/^[^?#]*/, (start) => start.replace(RAW_IN_NODE, encodeURIComponent));
}
