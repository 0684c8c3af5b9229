import type { Output, OutputItem } from "../../items/output.js";
import type { CommitLog } from "../../store/commit-log.js";
import { NOTES, type Notes } from "../../store/notes.js";

/** One line of `--changes`. Its key and items are JSON already. */
export interface Change {
  readonly change: "added" | "changed" | "removed";
  readonly key: string;
  readonly item?: string;
  readonly before?: string;
}

/** So many changes go in one commit, which bounds their memory. */
const BATCH_SIZE = 1000;

/** Writes each change in the same commit as the notes that it follows from, so a kill repeats none. */
export class ChangeFeed {
  readonly #added: OutputItem[] = [];
  #paced = 0;

  constructor(
    output: Output,
    private readonly commits: CommitLog,
  ) {
    let batch: OutputItem[] = [];
    commits.takeNotes(() => (batch = this.#added.splice(0)));
    commits.beforeWrite.push(async (_items, notes) => {
      for (const line of batch) await output.write(line);
      NOTES.changesOutput.write(notes, await output.checkpoint());
    });
  }

  commit(notes: Notes, change?: Change): Promise<void> {
    if (change) this.#added.push(lineOf(change));
    return this.commits.commit({ notes });
  }

  /** For a long row of commits. It waits only now and then, so end the row with `commit`. */
  async commitPaced(notes: Notes, change?: Change): Promise<void> {
    const committed = this.commit(notes, change);
    if (++this.#paced % BATCH_SIZE === 0) await committed;
  }
}

function lineOf({ change, ...texts }: Change): OutputItem {
  const fields = Object.entries(texts).flatMap(([name, json]) => (json ? `"${name}":${json}` : []));
  const json = `{"change":"${change}",${fields.join(",")}}`;
  return { value: JSON.parse(json), json };
}
