import type { Job } from "./job.js";
import { NOTES, type Notes } from "./notes.js";

/** A site that is down for a few nights keeps what is known of its pages. */
const PASSES_REMEMBERED = 7;
const BATCH_SIZE = 1000;

/** What later passes know of a URL, by its request's key. */
const LASTING = [NOTES.page, NOTES.vital, NOTES.list, NOTES.failed];

type Deletion = (notes: Notes) => unknown;

/**
 * For the end of a pass. A redirect with a token in its target names a new URL in every pass, so
 * without this a job would grow for as long as it is recrawled. What a signal cuts off, the next pass does.
 */
export async function forgetOldNotes(
  job: Job,
  pass: number,
  { isGood, signal }: { isGood: boolean; signal?: AbortSignal },
): Promise<void> {
  if (pass === 1) return;
  await deleteAll(job, oldNotices(job, pass), signal);
  // A bad pass may not have come as far as the redirects.
  if (!isGood || pass <= PASSES_REMEMBERED) return;
  await deleteAll(job, oldHops(job, pass), signal);
  await deleteAll(job, oldLinks(job, pass), signal);
}

async function* oldNotices(job: Job, pass: number): AsyncIterable<Deletion> {
  for (const kind of [NOTES.notice, NOTES.behindNotice])
    for await (const [id, note] of kind.readAll(job))
      if (note.pass < pass) yield (notes) => kind.write(notes, undefined, id);
}

async function* oldHops(job: Job, pass: number): AsyncIterable<Deletion> {
  for (const mark of [NOTES.open, NOTES.given]) {
    for await (const [key, markedIn] of mark.readAll(job)) {
      if (markedIn > pass - PASSES_REMEMBERED) continue;
      yield async (notes) => {
        mark.write(notes, undefined, key);
        // A link may lead straight to it by now.
        if (await job.hasSeen!(key)) return;
        for (const kind of LASTING) kind.write(notes, undefined, key);
      };
    }
  }
}

async function* oldLinks(job: Job, pass: number): AsyncIterable<Deletion> {
  for await (const [key, gaveIn] of NOTES.gave.readAll(job)) {
    if (gaveIn > pass - PASSES_REMEMBERED) continue;
    // An unchanged page gives nothing anew.
    yield async (notes) => (await job.hasSeen!(key)) || NOTES.gave.write(notes, undefined, key);
  }
}

async function deleteAll(
  job: Job,
  deletions: AsyncIterable<Deletion>,
  signal: AbortSignal | undefined,
): Promise<void> {
  const batch: Deletion[] = [];
  async function commit(): Promise<void> {
    const notes: Notes = new Map();
    await Promise.all(batch.splice(0).map(async (deletion) => deletion(notes)));
    if (notes.size > 0) await job.commit({ notes });
  }
  for await (const deletion of deletions) {
    if (batch.push(deletion) === BATCH_SIZE) await commit();
    if (signal?.aborted) break;
  }
  await commit();
}
