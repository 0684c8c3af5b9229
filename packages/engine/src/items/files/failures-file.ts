import { closeSync, openSync, writeFileSync } from "node:fs";
import type { RequestError } from "@crawl/core";
import { redactUrl, type RequestRecord } from "@crawl/core/internal";
import { encodeItem } from "../encode-item.js";

/** The requests that failed for good, as JSON Lines that `--urls` can read back. */
export class FailuresFile {
  readonly #descriptor: number;

  constructor(file: string, { append }: { append: boolean }) {
    this.#descriptor = openSync(file, append ? "a" : "w");
  }

  write(request: RequestRecord, { kind, message, response }: RequestError, nowMs: number): void {
    const failure = {
      url: redactUrl(request.url),
      redirectedFrom: request.redirects && redactUrl(request.redirects[0]!),
      method: request.method,
      kind,
      message,
      status: response?.status,
      attempts: (request.failedAttempts ?? 0) + 1,
      failedAt: new Date(nowMs).toISOString(),
      callback: typeof request.callback === "string" ? request.callback : undefined,
    };
    writeFileSync(this.#descriptor, `${withMeta(failure, request.meta)}\n`);
  }

  close(): void {
    closeSync(this.#descriptor);
  }
}

function withMeta(failure: object, meta: unknown): string {
  try {
    return encodeItem({ ...failure, meta });
  } catch {
    return encodeItem(failure); // A `meta` with a cycle in it is no reason to lose the line.
  }
}
