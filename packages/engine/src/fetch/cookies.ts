import type { RequestRecord, Settings } from "@crawl/core/internal";
import type { CookieJars } from "../cookies/cookie-jars.js";
import type { FetchStep } from "./call.js";

/** Sends the jar's cookies, as they are once the request has its permit, and stores the response's. */
export function cookies(jars: CookieJars, settings: Settings): FetchStep {
  return async (call, next) => {
    const { request, cookieWatcher } = call;
    const jar = jarOf(request, settings);
    call.cookies = jar && jars.header(jar, request.url);
    cookieWatcher?.onRead();
    const download = await next(call);
    const lines = download.wire!.headers["set-cookie"];
    const hasChanged = jar && lines ? jars.store(jar, request.url, lines, download.ageMs) : false;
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
