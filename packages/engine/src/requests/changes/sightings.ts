import { type NoteReader, NOTES, type Notes, type SightingNote } from "../../store/notes.js";

/** The pages that have given one item, and what each last gave. Every edit goes into `notes`. */
export class Sightings {
  readonly byPage = new Map<string, SightingNote>();
  readonly notes: Notes = new Map();

  /** Notes come in the order of their names, so those of one item come together. */
  static async *ofEachItem(job: NoteReader): AsyncIterable<Sightings> {
    let group: Sightings | undefined;
    for await (const [id, sighting] of NOTES.sighting.readAll(job)) {
      const [digest, page] = id.split("/") as [string, string];
      if (group && group.digest !== digest) yield group;
      if (group?.digest !== digest) group = new Sightings(digest);
      group.byPage.set(page, sighting);
    }
    if (group) yield group;
  }

  /** `digest` is that of the item's key. */
  constructor(readonly digest: string) {}

  read(job: NoteReader, page: string): Promise<SightingNote | undefined> {
    return NOTES.sighting.read(job, `${this.digest}/${page}`);
  }

  set(page: string, sighting: SightingNote): void {
    this.byPage.set(page, sighting);
    NOTES.sighting.write(this.notes, sighting, `${this.digest}/${page}`);
  }

  delete(page: string): void {
    this.byPage.delete(page);
    NOTES.sighting.write(this.notes, undefined, `${this.digest}/${page}`);
    this.parseAgain(page);
  }

  /** `incremental` is not to pass the page over, even if it is unchanged. */
  parseAgain(page: string): void {
    NOTES.page.write(this.notes, undefined, page);
  }
}
