import { shownUrl } from "@crawl/core/internal";

const AFTER_SPACE = /[\t\r\n]|\s(?:https?:\/\/|www\.)/i;
const AFTER_SEPARATOR = /[,;|]https?:\/\//i;

export const isUrl = (text: string): boolean => /^https?:\/\//i.test(text);

/** Throws unless the text is one URL. Its query may list others, as in `?u=https://a,https://b`. */
export function checkOneUrl(text: string): void {
  if (!isUrl(text)) {
    const shown = JSON.stringify(shownUrl(text));
    throw new Error(`${shown} is not an http(s) URL. Begin it with https://.`);
  }
  if (AFTER_SPACE.test(text) || AFTER_SEPARATOR.test(text.split(/=https?:/i, 1)[0]!)) {
    throw new Error(
      "There is more than a URL here. Give each its own line, or write the character between them " +
        "as an escape, such as %2C for a comma.",
    );
  }
}
