import { closeSync, openSync, writeFileSync } from "node:fs";
import { isDeepStrictEqual } from "node:util";
import type { RequestError, RequestOptions } from "@crawl/core";
import {
  MASK,
  parseJson,
  redactData,
  redactText,
  redactUrl,
  type RequestRecord,
} from "@crawl/core/internal";
import { decodeValue, encodeValue } from "../../lib/value-codec.js";
import type { Secrets } from "../../secrets/secrets.js";
import { isHarmless, NO_HOME } from "../../transport/credentials.js";
import { encodeItem } from "../encode-item.js";

type HeaderValues = Readonly<Record<string, string>>;

interface Options {
  append: boolean;
  /** The spider's. */
  headers: HeaderValues;
  secrets: Secrets;
}

/** The requests that failed for good, as JSON Lines that `--urls` can read back. */
export class FailuresFile {
  readonly #descriptor: number;
  readonly #spiderHeaders: HeaderValues;
  readonly #secrets: Secrets;

  constructor(file: string, { append, headers, secrets }: Options) {
    this.#secrets = secrets;
    this.#spiderHeaders = headers;
    this.#descriptor = openSync(file, append ? "a" : "w");
  }

  write(request: RequestRecord, { kind, message, response }: RequestError, nowMs: number): void {
    this.#secrets.note(request);
    const startOrigin = request.homeOrigin ?? URL.parse(request.url)?.origin;
    const failure = {
      // A file is named after the URL that was first asked for.
      url: redactUrl(request.file?.url ?? request.url),
      redirectedFrom: request.redirects && redactUrl(request.redirects[0]!),
      referer: request.referer && redactUrl(request.referer),
      startOrigin: startOrigin === NO_HOME ? undefined : startOrigin,
      method: request.method,
      kind,
      message: this.#secrets.mask(message),
      status: response?.status,
      attempts: (request.failedAttempts ?? 0) + 1,
      failedAt: new Date(nowMs).toISOString(),
      callback: typeof request.callback === "string" ? request.callback : undefined,
      options: optionsOf(request, this.#spiderHeaders),
      needsLogin: request.needsLogin || undefined,
    };
    writeFileSync(this.#descriptor, `${withMeta(failure, request.meta, this.#secrets)}\n`);
  }

  close(): void {
    closeSync(this.#descriptor);
  }
}

/** Those that decide which page a request gets and how it is read. */
function optionsOf(
  request: RequestRecord,
  spiderHeaders: HeaderValues,
): RequestOptions | undefined {
  const { label, encoding, cookieJar, handleStatuses, acceptTypes, render, errback, proxy } =
    request;
  // A replay at home gets the spider's headers anyway.
  const headers = Object.entries(request.headers ?? {})
    .filter(
      ([name, value]) => isHarmless(name) || request.homeOrigin || value !== spiderHeaders[name],
    )
    .map(([name, value]) => [name, isHarmless(name) ? redactText(value) : MASK]);
  const options = {
    label,
    encoding,
    cookieJar,
    handleStatuses,
    acceptTypes,
    render,
    saveTo: request.saveTo,
    errback: typeof errback === "string" ? errback : undefined,
    proxy: proxy && redactUrl(proxy),
    headers: headers.length > 0 ? Object.fromEntries(headers) : undefined,
  };
  return Object.values(options).some((value) => value !== undefined) ? options : undefined;
}

function withMeta(failure: object, meta: unknown, secrets: Secrets): string {
  if (meta === undefined) return encodeItem(failure);
  try {
    const plain = asJson(meta);
    const masked = redactData(secrets.maskData(plain));
    return isDeepStrictEqual(masked, plain)
      ? encodeItem({ ...failure, meta, exactMeta: exactOf(meta) })
      : encodeItem({ ...failure, meta: masked, isMetaMasked: true });
  } catch {
    return encodeItem(failure); // A `meta` with a cycle in it is no reason to lose the line.
  }
}

/** JSON has no BigInt, Date or Map, so a `meta` that holds one is written in a second form too. */
function exactOf(meta: unknown): string | undefined {
  if (isDeepStrictEqual(asJson(meta), meta)) return undefined;
  try {
    return encodeValue(meta, "meta");
  } catch {
    return undefined; // It holds a function or an instance, of which JSON has all that can be kept.
  }
}

/** A line's `meta` as the request had it, unless somebody has edited it since. */
export function metaOf({ meta, exactMeta }: { meta?: any; exactMeta?: string }): any {
  const exact = exactMeta && decodeValue(exactMeta);
  return exact && isDeepStrictEqual(asJson(exact), meta) ? exact : meta;
}

function asJson(value: unknown): unknown {
  return parseJson(encodeItem(value));
}
