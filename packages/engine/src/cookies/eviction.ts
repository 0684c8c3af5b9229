import type { Cookie } from "./cookie.js";

/** As in Chromium and Firefox. */
const MAX_COOKIES_PER_DOMAIN = 180;
/** A site sets its session early, and its flood of throw-away cookies later. */
const EARLY_COOKIES = 30;

/**
 * The cookies, oldest first, without the one least worth keeping if they are too many. As in Chromium,
 * `Secure` and `Priority` count. So does looking like a session's. Of equals, the oldest goes.
 */
export function withinLimit(cookies: Cookie[], newest: Cookie): Cookie[] {
  if (cookies.length <= MAX_COOKIES_PER_DOMAIN) return cookies;
  const worths = cookies.map((cookie, place) => {
    if (cookie === newest) return Infinity;
    const { priority = 0, secure, httpOnly, renews } = cookie;
    const isLikeSession = httpOnly || renews || place < EARLY_COOKIES;
    return 2 * priority + (secure ? 2 : 0) + (isLikeSession ? 3 : 0);
  });
  return cookies.toSpliced(worths.indexOf(Math.min(...worths)), 1);
}
