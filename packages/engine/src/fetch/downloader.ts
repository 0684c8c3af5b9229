import { type Request, Response } from "@crawl/core";
import { type RequestRecord, requestOf } from "@crawl/core/internal";
import type { Context } from "../context/context.js";
import { increment } from "../context/stats.js";
import type { CookieJars } from "../cookies/cookie-jars.js";
import { readBody } from "../transport/read-body.js";
import { type Transport, TransportError, type WholeResponse } from "../transport/transport.js";
import { originOf } from "../lib/domain-key.js";
import type { Origin } from "../scheduler/domain.js";
import type { Permit } from "../scheduler/permit.js";
import type { Turn } from "../scheduler/scheduler.js";
import { isRefusal } from "../throttles/refusal.js";
import type { Boundaries } from "./boundaries.js";
import { DownloadError, SkipError, spiderError } from "./errors.js";
import { exchangeFor, isAccepted, joinedHeaders } from "./exchange.js";
import type { Gate } from "../scheduler/gate.js";
import type { Outages } from "./outages.js";
import type { Asking, Replays } from "./cache/replays.js";

/** A response, and what the engine knows about it. */
export interface Download {
  readonly response: Response;
  /** The status or the spider's `isBlocked` says that the site wants fewer requests. */
  readonly refusal: "status" | "blocked" | undefined;
  readonly isPublic: boolean;
}

export interface SendOptions {
  turn?: Turn;
  /** robots.txt stays out of the stats and the events. A probe bypasses the cache. */
  purpose?: "page" | "robots" | "probe";
}

export interface DownloaderParts {
  transport: Transport;
  gate: Gate;
  cookies: CookieJars;
  outages: Outages;
  boundaries: Boundaries;
  replays: Replays | undefined;
}

/** One request at the gate or on the wire. */
interface Send extends SendOptions {
  readonly record: RequestRecord;
  readonly request: Request;
  readonly origin: Origin;
  readonly asking: Asking | undefined;
}

/** A connection's faults that are forgiven in a row, before they count as the site's. */
const MOST_RESENDS = 4;
const ROBOTS_CACHED_FOR_MS = 86_400_000;

/** Gets one response: from the cache, or through the gate and the wire. It follows nothing. */
export class Downloader {
  readonly #context: Context;
  readonly #parts: DownloaderParts;
  #hasExplainedWithheld = false;

  constructor(context: Context, parts: DownloaderParts) {
    this.#context = context;
    this.#parts = parts;
  }

  send(record: RequestRecord, { turn, purpose = "page" }: SendOptions = {}): Promise<Download> {
    const { replays } = this.#parts;
    const origin = this.#context.sites.origin(originOf(record.url));
    let asking: Asking | undefined;
    if (purpose === "page") asking = replays?.ask(record, origin.domain.key, this.#jarOf(record));
    else if (purpose === "robots") asking = replays?.askForRobots(record);
    const getting = this.#get({
      record,
      request: requestOf(record),
      origin,
      turn,
      purpose,
      asking,
    });
    return asking ? getting.finally(() => asking.end()) : getting;
  }

  async #get(send: Send): Promise<Download> {
    const { ending } = this.#context;
    const { gate } = this.#parts;
    const { origin, turn, purpose, asking } = send;
    const maxAgeMs = purpose === "robots" ? ROBOTS_CACHED_FOR_MS : Infinity;
    const replayed = asking && (await this.#replay(send, maxAgeMs));
    if (replayed) return replayed;

    for (let resends = 0; ; resends++) {
      const permit = await gate.permit(origin.domain, turn);
      const startedAtMs = this.#context.clock.now();
      try {
        return await this.#exchange(send, permit, startedAtMs);
      } catch (error) {
        ending.signal.throwIfAborted();
        if (!(error instanceof TransportError)) throw error;
        if (error.recovery === "resend" && resends < MOST_RESENDS) continue;
        // Offline, old rules are better than a cache that cannot be used.
        const stale = purpose === "robots" && (await this.#replay(send, Infinity));
        if (stale) return stale;
        throw this.#failure(send, permit, error, startedAtMs);
      } finally {
        permit.release();
        gate.changed(permit.domain);
      }
    }
  }

  async #replay(send: Send, maxAgeMs: number): Promise<Download | undefined> {
    const { clock, stats } = this.#context;
    const entry = await send.asking?.find(clock.now() - maxAgeMs);
    if (!entry) return undefined;
    send.turn?.end();
    if (send.purpose !== "robots") stats.totals.cacheHits++;
    const response = this.#receive(send, entry.response, clock.now() - entry.storedAtMs);
    return { response, refusal: undefined, isPublic: entry.response.isPublic };
  }

  async #exchange(send: Send, permit: Permit, startedAtMs: number): Promise<Download> {
    const { settings } = this.#context;
    const { transport, cookies } = this.#parts;
    const { record, request, origin, purpose, asking } = send;
    const { url } = record;
    const jar = this.#jarOf(record);

    const exchange = exchangeFor(record, {
      settings,
      domain: origin.domain.key,
      cookies: jar && cookies.header(jar, url),
      isCalledOff: () => permit.isRevoked,
      onSend: () => this.#sent(send, permit),
    });
    if (record.homeOrigin && purpose === "page") this.#explainWithheld(origin, exchange.headers);

    asking?.leave();
    const head = await transport.send(exchange);
    const { status } = head;
    const headers = joinedHeaders(head.headers);
    permit.heard();
    origin.domain.answered.add(origin.name);
    // A refusal must stop the next send now, however long its body takes.
    if (isRefusal(status, headers)) permit.answered({ url, status, headers, blocked: false });
    const isWanted = isAccepted(record.acceptTypes ?? settings.acceptTypes, status, headers);
    if (!isWanted) head.body.cancel();
    const maxBytes = record.maxResponseSize ?? settings.maxResponseSize;
    const { body, wireBytes } = isWanted
      ? await readBody(head, { maxBytes, truncate: purpose === "robots" })
      : { body: Buffer.alloc(0), wireBytes: 0 };
    const wire = { status, headers: head.headers, isPublic: head.isPublic, body, wireBytes };
    const response = this.#receive(send, wire);
    let refusal: Download["refusal"] = isRefusal(status, headers) ? "status" : undefined;
    try {
      const asksSpider = !refusal && isWanted && purpose !== "robots";
      const verdict = asksSpider && this.#context.spider.isBlocked?.(response);
      // A permit covers only the wire, so that the hook may itself fetch.
      if (verdict instanceof Promise) permit.release();
      if (verdict instanceof Promise ? await verdict : verdict) refusal = "blocked";
    } catch (error) {
      throw spiderError("isBlocked()", error, request, response);
    } finally {
      permit.answered({ url, status, headers, blocked: refusal === "blocked" });
      permit.release();
    }

    const download = { response, refusal, isPublic: wire.isPublic };
    this.#assess(send, download, startedAtMs);
    if (!isWanted) throw new SkipError("acceptTypes", request);
    // For robots.txt, a 404 is an answer like any other.
    const isKept = !refusal && status !== 304 && status < (purpose === "robots" ? 500 : 400);
    if (asking && isKept) await asking.keep(wire);
    return download;
  }

  /** Otherwise the only sign would be a 401. */
  #explainWithheld({ name, domain }: Origin, sent: Readonly<Record<string, string>>): void {
    const { settings, log } = this.#context;
    if (this.#hasExplainedWithheld) return;
    const withheld = Object.keys(settings.headers).filter((header) => !(header in sent));
    if (withheld.length === 0) return;
    this.#hasExplainedWithheld = true;
    log.warn(
      { origin: name },
      `The spider's headers may hold secrets, so other origins such as ${name} do not get: ` +
        `${withheld.join(", ")}. To send them, set domains = { "${domain.key}": { headers } }.`,
    );
  }

  #sent({ request, purpose }: Send, permit: Permit): void {
    const { stats, events, activities } = this.#context;
    permit.sent();
    activities.touch();
    this.#parts.gate.changed(permit.domain);
    if (purpose === "robots") return;
    stats.totals.requestsCount++;
    permit.domain.tally.requests++;
    events.emit("request", request);
  }

  #receive(
    { record, request, origin, purpose, asking }: Send,
    wire: WholeResponse,
    ageMs = 0,
  ): Response {
    const { stats, events, activities } = this.#context;
    const { cookies, boundaries } = this.#parts;
    const { status, headers, body } = wire;
    const jar = this.#jarOf(record);
    const lines = headers["set-cookie"];
    const changedCookies = jar && lines ? cookies.store(jar, record.url, lines, ageMs) : false;
    asking?.hear(wire, changedCookies);
    activities.touch();

    const response = new Response(record.url, { status, headers, body, request });
    if (purpose === "robots") return response;
    boundaries.noteResponse(origin.name, wire.isPublic);
    increment(stats.totals.responseStatusCount, String(status));
    stats.totals.responseBytes += wire.wireBytes;
    events.emit("response", response);
    return response;
  }

  /** Learns from a response whether its origin is up. */
  #assess(
    { record, origin, purpose }: Send,
    { response, refusal }: Download,
    startedAtMs: number,
  ): void {
    const { stats, settings } = this.#context;
    const { outages } = this.#parts;
    const { status } = response;
    if (refusal) origin.domain.tally.refusals++;
    if (purpose === "robots") return;
    if (refusal) stats.totals.blockedRequestsCount++;
    const isExpected = (record.handleStatuses ?? settings.handleStatuses).includes(status);
    const isTrouble =
      refusal === "blocked" || (!isExpected && settings.retryStatuses.includes(status));
    if (!isTrouble) return outages.succeeded(origin, record, status);
    const message = `It answers with ${refusal === "blocked" ? "a block page" : `status ${status}`}.`;
    outages.failed(origin, record.url, { kind: "status", message, isHostWide: false }, startedAtMs);
  }

  #failure(send: Send, permit: Permit, cause: TransportError, startedAtMs: number): DownloadError {
    const { record, request, origin, purpose } = send;
    const { kind, message, recovery } = cause;
    const mayPass = recovery !== "never";
    permit.answered({ url: record.url, failure: kind, headers: {}, blocked: false });
    const isHostWide = kind === "dns" || kind === "refused";
    if ((mayPass || isHostWide) && purpose !== "robots") {
      this.#parts.outages.failed(origin, record.url, { kind, message, isHostWide }, startedAtMs);
    }
    const wasSent = permit.isSent && recovery !== "resend";
    return new DownloadError(kind, message, {
      request,
      cause,
      mayPass: mayPass || isHostWide,
      wasSent,
    });
  }

  #jarOf({ cookieJar = "default" }: RequestRecord): string | undefined {
    return this.#context.settings.cookies && cookieJar !== false ? cookieJar : undefined;
  }
}
