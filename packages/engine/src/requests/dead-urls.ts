import type { RequestError } from "@crawl/core";
import type { RequestRecord } from "@crawl/core/internal";
import type { Origin } from "../scheduler/domain.js";
import { type FailureNote, NOTES } from "../store/notes.js";
import { decodeRecord, encodeRecord } from "../store/record-codec.js";
import type { Uses } from "../store/run-parts.js";
import { isGood } from "../verdict/judge.js";
import type { CallbackRun } from "./callback-run.js";
import { linkKeyOf } from "./duplicates.js";
import type { Visit, VisitStep } from "./visit.js";

/** So that passes in quick succession leave a dead URL alone. */
const LEAST_SKIPPED_MS = 3_600_000;

type Parts = Uses<"spider" | "settings" | "clock" | "job" | "pass" | "secrets">;

export function isGone(status: number | undefined): boolean {
  return status === 404 || status === 410;
}

/** Notes the requests that fail, and in later passes skips those that are dead for certain. */
export class DeadUrls {
  /** For a request that is under way: how it failed in an earlier pass. */
  readonly #earlier = new WeakMap<Visit, FailureNote>();
  readonly #notedAsAnswering = new WeakSet<Origin>();
  #hasEarlier = false;
  /** What a bad pass found may have been the site's bad night, and is no evidence. */
  #wasLastPassGood = true;

  static async open(parts: Parts): Promise<DeadUrls> {
    const deadUrls = new DeadUrls(parts);
    for await (const _ of NOTES.failed.readAll(parts.job)) {
      deadUrls.#hasEarlier = parts.pass.number > 1;
      break;
    }
    const verdict = await NOTES.verdict.read(parts.job);
    deadUrls.#wasLastPassGood = !verdict || isGood(verdict);
    return deadUrls;
  }

  private constructor(private readonly parts: Parts) {}

  readonly step: VisitStep = async (visit, next) => {
    if (this.#hasEarlier && (await this.#isSkipped(visit)))
      return { type: "skipped", reason: "failedBefore" };
    const outcome = await next(visit);
    const { type } = outcome;
    if (type === "page" || type === "unchanged" || type === "redirect") this.#noteAnswer(visit);
    if (type === "redirect")
      visit.transaction.addNotes((notes) => NOTES.vital.write(notes, 1, visit.lease.key));
    return outcome;
  };

  /** In this pass, or within `rememberFailures`. */
  async hasAnswered({ name, domain }: Origin): Promise<boolean> {
    const { job, clock, settings } = this.parts;
    if (domain.answered.has(name)) return true;
    const atMs = await NOTES.answered.read(job, name);
    return atMs !== undefined && clock.now() < atMs + settings.rememberFailuresMs;
  }

  /** Whatever leads to other pages must never be skipped. */
  noteLeads({ lease, transaction }: Visit, run: CallbackRun): void {
    const { requests, items, nextPage, hasFoundPage } = run;
    if (requests.length === 0) return;
    transaction.addNotes((notes) => {
      NOTES.vital.write(notes, 1, lease.key);
      if (nextPage || (hasFoundPage && items.length === 0)) NOTES.list.write(notes, 1, lease.key);
      if (!nextPage) return;
      const nextKey = linkKeyOf(nextPage, this.parts);
      NOTES.list.write(NOTES.vital.write(notes, 1, nextKey), 1, nextKey);
    });
  }

  /** Whether it is a list's page that is gone, and was not in the pass before. */
  async isVanishedList(visit: Visit, { response }: RequestError): Promise<boolean> {
    if (!isGone(response?.status) || this.#goneSince(visit) !== undefined) return false;
    return this.wasList(visit);
  }

  async wasList({ lease }: Visit): Promise<boolean> {
    const { job, pass } = this.parts;
    return pass.number > 1 && (await NOTES.list.read(job, lease.key)) !== undefined;
  }

  /** `again` is the request as `--retry-failed` should make it. */
  noteFailure(visit: Visit, again: RequestRecord, { kind, message, response }: RequestError): void {
    const { clock, pass, secrets } = this.parts;
    const { failedAttempts: _attempts, notBeforeMs: _time, ...request } = again;
    const [status, atMs] = [response?.status, clock.now()];
    visit.transaction.addNotes((notes) => {
      const failure: FailureNote = {
        kind,
        message: secrets.mask(message),
        status,
        atMs,
        pass: pass.number,
        request: encodeRecord(request),
        shownUrl: secrets.maskUrl(request.url),
      };
      if (kind === "status" && isGone(status)) {
        const goneSinceMs = this.#goneSince(visit);
        failure.goneSinceMs = Math.min(goneSinceMs ?? atMs, atMs);
        failure.isDead = goneSinceMs !== undefined || status === 410;
      }
      NOTES.failed.write(notes, failure, visit.lease.key);
    });
  }

  /** If it is not, its earlier failure is deleted with its commit. */
  async #isSkipped(visit: Visit): Promise<boolean> {
    const { job } = this.parts;
    const { key, request } = visit.lease;
    const failure = await NOTES.failed.read(job, key);
    if (!failure) return false;
    const maySkip = this.#isStillDead(failure, request) && !this.#isMissedIfSkipped(request);
    if (maySkip && !(await NOTES.vital.read(job, key))) return true;
    this.#earlier.set(visit, failure);
    visit.transaction.addNotes((notes) => NOTES.failed.write(notes, undefined, key));
    return false;
  }

  /** Nothing, unless it was gone the last time that it could have been asked for, too. */
  #goneSince(visit: Visit): number | undefined {
    const earlier = this.#earlier.get(visit);
    if (!earlier || !isGone(earlier.status)) return undefined;
    const isUnbroken = earlier.isDead || earlier.pass === this.parts.pass.number - 1;
    return isUnbroken ? (earlier.goneSinceMs ?? earlier.atMs) : undefined;
  }

  #noteAnswer({ origin, transaction }: Visit): void {
    if (this.#notedAsAnswering.has(origin)) return;
    this.#notedAsAnswering.add(origin);
    transaction.addNotes((notes) =>
      NOTES.answered.write(notes, this.parts.clock.now(), origin.name),
    );
  }

  /** A URL is left alone for as long as it had been dead, so one that comes back is soon found. */
  #isStillDead(failure: FailureNote, { lastmod }: RequestRecord): boolean {
    const { clock, settings, pass } = this.parts;
    const { isDead, atMs, goneSinceMs = atMs } = failure;
    if (!isDead || !this.#wasLastPassGood || failure.pass >= pass.number) return false;
    if (lastmod !== undefined && lastmod !== decodeRecord(failure.request).lastmod) return false;
    const forMs = Math.max(atMs - goneSinceMs, LEAST_SKIPPED_MS);
    const skippedMs = clock.now() - atMs;
    return skippedMs >= 0 && skippedMs < Math.min(forMs, settings.rememberFailuresMs);
  }

  /** The user named it, it stands for the URL that redirected to it, or the spider would hear of it. */
  #isMissedIfSkipped({ depth, redirects, errback, handleStatuses }: RequestRecord): boolean {
    const { spider, settings } = this.parts;
    const isHandled = (handleStatuses ?? settings.handleStatuses).some(isGone);
    return !depth || isHandled || (redirects ?? errback ?? spider.onError) !== undefined;
  }
}
