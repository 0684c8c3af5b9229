import { type RequestRecord, type Settings, settingsFor } from "@crawl/core/internal";
import type { CookieJars } from "../cookies/cookie-jars.js";
import type { FetchStep } from "./call.js";

/** Sends the jar's cookies, as they are once the request has its permit, and stores the response's. */
export function cookies(jars: CookieJars, settings: Settings): FetchStep {
  return async (call, next) => {
    const { request, origin, cookieWatcher } = call;
    const jar = jarOf(request, settings);
    call.cookies = jar ? (pasted) => jars.header(jar, request.url, pasted) : undefined;
    cookieWatcher?.onRead();
    const download = await next(call);
    const { "set-cookie": lines, date } = download.wire!.headers;
    let hasChanged = false;
    if (jar && lines) {
      const pasted =
        request.headers?.cookie ??
        settingsFor(settings, origin.domain.key).headers.cookie ??
        settings.headers.cookie;
      hasChanged = jars.store(jar, request.url, lines, {
        date: [date].flat()[0],
        ageMs: download.ageMs,
        pasted,
      });
    }
    cookieWatcher?.onStored(download.wire!, hasChanged);
    return download;
  };
}

export function jarOf(
  { cookieJar = "default" }: RequestRecord,
  settings: Settings,
): string | undefined {
  return settings.cookies && cookieJar !== false ? cookieJar : undefined;
}
