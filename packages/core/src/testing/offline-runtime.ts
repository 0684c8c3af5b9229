import { pino } from "pino";
import { RequestError } from "../request/request-error.js";
import { recordOf, type Request } from "../request/request.js";
import type { RequestRecord } from "../request/request-record.js";
import type { Reader } from "../response/reader.js";
import { noteReader, Response, type ResponseInit } from "../response/response.js";
import type { Settings } from "../settings/settings.js";
import type { CookieJar, Runtime } from "../spider/runtime.js";
import { emptyStats } from "../spider/stats.js";

/** The status, headers and body of a response. */
export type SavedResponse = Omit<ResponseInit, "request">;

/** Stands in for a running crawl in a test. */
export class OfflineRuntime implements Runtime, Reader {
  readonly stats = emptyStats();
  readonly log = pino({ base: null }, { write: (line) => this.logs.push(JSON.parse(line).msg) });
  readonly #jars = new Map<string, CookieJar>();
  #answers = new Map<string, SavedResponse>();

  logs: string[] = [];
  stopped = false;

  constructor(readonly settings: Settings) {}

  /** Begins a callback. Stats and cookies carry over from the last, as they do in a crawl. */
  begin(answers: Record<string, SavedResponse>): void {
    this.#answers = new Map(
      Object.entries(answers).map(([url, answer]) => [new URL(url).href, answer]),
    );
    this.logs = [];
    this.stopped = false;
  }

  async fetch(request: Request): Promise<Response> {
    const answer = this.#answers.get(request.url);
    if (!answer) {
      const url = JSON.stringify(request.url);
      throw new Error(`A test has no network. Give the answer as fetches: { ${url}: { body } }.`);
    }
    const response = new Response(request.url, { ...answer, request });
    noteReader(response, this);
    const { status } = response;
    const handled = recordOf(request).handleStatuses ?? this.settings.handleStatuses;
    if ((status >= 200 && status < 300) || handled.includes(status)) return response;
    throw new RequestError("status", `The server answered ${status}.`, { request, response });
  }

  userAgentOf({ headers }: RequestRecord): string {
    return headers?.["user-agent"] ?? this.settings.userAgent;
  }

  stop(): void {
    this.stopped = true;
  }

  setLimits(): void {
    // Nothing is sent, so there is nothing to limit.
  }

  cookieJar(name: string): CookieJar {
    if (!this.#jars.has(name)) this.#jars.set(name, jarByName());
    return this.#jars.get(name)!;
  }
}

/** It gives back every cookie that was set, whatever the URL. */
function jarByName(): CookieJar {
  const cookies = new Map<string, string>();
  return {
    get: () => Object.fromEntries(cookies),
    set(cookie) {
      const [, name = "", value = ""] = /^([^=;]*)=?([^;]*)/.exec(cookie)!;
      cookies.set(name.trim(), value.trim());
    },
    clear: () => cookies.clear(),
  };
}
