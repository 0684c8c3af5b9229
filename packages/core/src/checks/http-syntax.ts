export const HEADER_NAME = /^[\w!#$%&'*+.^`|~-]+$/;
export const HEADER_VALUE = /^[\t\x20-\x7e\x80-\xff]*$/;

/** Takes what `URL.parse` gives, which is `null` for a broken URL. */
export function isHttpUrl(url: URL | null | undefined): url is URL {
  return url?.protocol === "http:" || url?.protocol === "https:";
}
