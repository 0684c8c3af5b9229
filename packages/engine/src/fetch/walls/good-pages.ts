import type { RequestRecord } from "@crawl/core/internal";
import { withoutQuery } from "../../lib/domain-key.js";
import { NOTES } from "../../store/notes.js";
import { decodeRecord, encodeRecord } from "../../store/record-codec.js";
import type { Uses } from "../../store/run-parts.js";
import { type Answer, isSame } from "./answer.js";

/** Often enough that a saved page is one of the part of the site being crawled. */
const PAGES_PER_SAVE = 64;

interface GoodPage {
  readonly request: RequestRecord;
  readonly answer: Answer;
}

/**
 * The pages of one origin that lately gave a good answer, which a test can ask for again. They are
 * saved with the pass, since a run that resumes may begin behind a wall.
 */
export class GoodPages {
  /** The latest first. Two that differ, since one may turn out to be the first page of a wall. */
  #pages: GoodPage[] = [];
  #count = 0;

  constructor(
    private readonly parts: Uses<"job" | "pass" | "commits">,
    private readonly origin: string,
  ) {}

  async recall(): Promise<void> {
    const note = await NOTES.goodPages.read(this.parts.job, this.origin);
    if (note?.pass !== this.parts.pass.number) return;
    this.#pages = note.pages.map(({ request, answer }) => ({
      request: decodeRecord(request),
      answer,
    }));
  }

  add(request: RequestRecord, answer: Answer): void {
    const other = this.#pages.find((page) => !isSame(page.answer, answer));
    this.#pages = other ? [{ request, answer }, other] : [{ request, answer }];
    if (++this.#count <= 2 || this.#count % PAGES_PER_SAVE === 0) this.save();
  }

  /** One whose answer was not this one. */
  otherThan(suspect: Answer): RequestRecord | undefined {
    // `--retry-failed` asks only for what failed. That it fails again casts no doubt on the site, until a page has come.
    if (suspect.failure && this.parts.pass.isRetrying && this.#count === 0) return undefined;
    const isOther = ({ request, answer }: GoodPage): boolean =>
      !isSame(answer, suspect) && withoutQuery(request.url) !== suspect.key;
    return this.#pages.find(isOther)?.request;
  }

  /** Whether a page that worked gave this answer. */
  includes(answer: Answer): boolean {
    return this.#pages.some((page) => isSame(page.answer, answer));
  }

  /** It seems shut. The next test asks for the other, since this one alone may have been withdrawn. */
  putLast(request: RequestRecord): void {
    this.#pages.sort((a, b) => Number(a.request === request) - Number(b.request === request));
  }

  forget(request: RequestRecord): void {
    this.#pages = this.#pages.filter((page) => page.request !== request);
  }

  forgetAll(): void {
    this.#pages = [];
  }

  save(): void {
    const { pass, commits } = this.parts;
    const pages = this.#pages.map(({ request, answer }) => ({
      request: encodeRecord(savable(request)),
      answer,
    }));
    const note = { pass: pass.number, pages };
    void commits.commit({ notes: NOTES.goodPages.write(new Map(), note, this.origin) });
  }
}

/** Only what goes on the wire, since a callback may have put anything in `meta`. */
function savable(request: RequestRecord): RequestRecord {
  const { meta: _meta, callback: _callback, errback: _errback, ...rest } = request;
  return rest;
}
