import type { OutputPass, Waiting } from "../output.js";
import { type Address, titleOf } from "./address.js";
import { Connection, explained, TableError } from "./connection.js";
import type { Database } from "./database.js";
import { Notes } from "./notes.js";
import { type Row, Table } from "./table.js";

export interface Writing {
  /** The same for all the runs that carry on from one another's checkpoints. */
  readonly writer: string;
  readonly isSaved: boolean;
  readonly pass: OutputPass;
  /** `-O`: the pass fills `TABLE_new`. */
  readonly replaces: boolean;
}

/** The last pass that was to replace a table. */
interface PassNote {
  id?: string;
  /** `TABLE_new` is that pass's, and has yet to take the table's place. */
  isFilling?: boolean;
}

/** Where a writer's last batch went. */
interface PlaceNote {
  name: string;
  id: string;
  notesId: string | undefined;
}

const LONG = { isLong: true };

/**
 * Writes numbered batches to one table. The count of batches is committed with their rows, so a
 * batch that is sent again is stored once, and a resumed job can tell what its checkpoint lacks.
 */
export class TableWriter {
  readonly #title: string;
  readonly #notes: Notes;
  readonly #connection: Connection;
  readonly #passNote: string;
  readonly #countNote: string;
  readonly #placeNote: string;
  readonly #newName: string;
  /** Where the last batch went, while what it knows of the columns can be trusted. */
  #table: Table | undefined;
  /** This run has found `TABLE_new` to be its pass's. */
  #hasFilled = false;

  constructor(
    private readonly db: Database,
    private readonly address: Address,
    private readonly writing: Writing,
    waiting: Waiting | undefined,
  ) {
    this.#title = titleOf(address);
    this.#notes = new Notes(db);
    this.#connection = new Connection(db, this.#title, waiting);
    this.#passNote = `pass:${db.fold(address.table)}`;
    this.#countNote = `writer:${db.fold(address.table)}:${writing.writer}`;
    this.#placeNote = `place:${db.fold(address.table)}:${writing.writer}`;
    this.#newName = `${address.table}_new`;
  }

  /** Throws unless the database answers, and holds the first `count` batches. No row is touched. */
  async check(count: number): Promise<void> {
    if (this.db.isMissing && count > 0) throw this.#behind();
    if (this.db.isMissing) return;
    const check = async (): Promise<void> => {
      await this.#notes.create();
      await this.#checkNewName();
      await this.#checkHolds(count);
    };
    // A server that is not there at the start is more likely mistyped than away.
    if (this.address.kind === "sqlite") await this.#connection.transact(check);
    else
      await this.db
        .transaction(check)
        .catch((error) => Promise.reject(explained(error, this.#title)));
  }

  /** Takes the table back to the first `count` batches. A pass that replaces it begins `TABLE_new`. */
  begin(count: number): Promise<void> {
    const { writer, pass, replaces } = this.writing;
    return this.#connection.transact(async () => {
      await this.#notes.create();
      await this.#checkNewName();
      const stored = await this.#checkHolds(count);
      // A retry only adds to what its pass has written, wherever that is by now.
      if (replaces && !pass.isRetrying && (await this.#readPass()).id !== pass.id) {
        await this.#tableCalled(this.#newName).drop();
        await this.#writePass({ id: pass.id, isFilling: true });
      }
      const table = await this.#destination();
      if (stored === count) return;
      if (table.exists) await table.deleteBatches(writer, count);
      await this.#notes.write(this.#countNote, String(count));
    }, LONG);
  }

  async write(rows: readonly Row[], number: number): Promise<void> {
    const { writer, isSaved } = this.writing;
    this.#table = await this.#connection.transact(async () => {
      const stored = await this.#readCount();
      if (stored >= number) return undefined;
      const table = await this.#destination();
      if (stored < number - 1 || (stored > 0 && !table.exists)) throw this.#behind();
      await table.write(rows, isSaved ? `${writer}-${number}` : undefined);
      await this.#notes.write(this.#countNote, String(number));
      const place = await this.#placeOf(table);
      if (stored > 0 && (await this.#isRestored(place))) throw this.#behind();
      if (place) await this.#notes.write(this.#placeNote, JSON.stringify(place));
      return table;
    });
  }

  /** After the last batch of a run. One that had no items still leaves a table. */
  async end(count: number): Promise<void> {
    if (this.writing.isSaved && count > 0) return;
    await this.#connection.transact(async () => {
      const table = await this.#destination();
      if (!table.exists) await table.create();
      await this.#forgetCount();
    });
  }

  async lastGoodItemsCount(): Promise<number | undefined> {
    if (!this.writing.replaces || this.db.isMissing) return undefined;
    return this.#connection.transact(async () => {
      const { id, isFilling } = await this.#readPass();
      if (id === this.writing.pass.id && !isFilling) return undefined;
      const table = await this.#tableCalled(this.address.table).load();
      return table.exists ? table.count() : undefined;
    }, LONG);
  }

  /** Of a job's workers, the first to get here replaces the table. */
  async accept(): Promise<void> {
    if (this.db.isMissing) return;
    await this.#connection.transact(async () => {
      await this.#forgetCount();
      if (!(await this.#isFilling())) return;
      const filled = await this.#tableCalled(this.#newName).load();
      if (!filled.exists)
        throw new TableError(`${this.#title}_new is gone, so the table stays as it was.`);
      await (await this.#tableCalled(this.address.table).load()).replaceWith(filled);
      await this.#writePass({ id: this.writing.pass.id });
    }, LONG);
  }

  disconnect(): Promise<void> {
    return this.db.disconnect();
  }

  async #destination(): Promise<Table> {
    const known = this.#table;
    this.#table = undefined;
    const name = (await this.#isFilling()) ? this.#newName : this.address.table;
    return (known?.name === name ? known : this.#tableCalled(name)).load();
  }

  async #isFilling(): Promise<boolean> {
    const { id, isFilling = false } = await this.#readPass();
    if (id !== this.writing.pass.id && this.#hasFilled) throw this.#takenOver();
    const isOurs = id === this.writing.pass.id && isFilling;
    this.#hasFilled ||= isOurs;
    return isOurs;
  }

  /** Gives the number of batches that the table holds. */
  async #checkHolds(count: number): Promise<number> {
    const { pass, replaces } = this.writing;
    const stored = await this.#readCount();
    if (count === 0) return stored;
    if (stored < count) throw this.#behind();
    if (replaces && !pass.isRetrying && (await this.#readPass()).id !== pass.id)
      throw this.#takenOver();
    const table = await this.#destination();
    if (!table.exists || (await this.#isRestored(await this.#placeOf(table)))) throw this.#behind();
    return stored;
  }

  /** Whether the table has been restored without the notes. A database that was moved whole has lost nothing. */
  async #isRestored(now: PlaceNote | undefined): Promise<boolean> {
    if (!now) return false;
    const then: Partial<PlaceNote> = JSON.parse((await this.#notes.read(this.#placeNote)) ?? "{}");
    return then.name === now.name && then.notesId === now.notesId && then.id !== now.id;
  }

  async #placeOf({ name }: Table): Promise<PlaceNote | undefined> {
    const id = await this.db.idOf(name);
    return id === undefined ? undefined : { name, id, notesId: await this.#notes.id() };
  }

  async #forgetCount(): Promise<void> {
    for (const name of [this.#countNote, this.#placeNote]) await this.#notes.delete(name);
  }

  async #checkNewName(): Promise<void> {
    if (!this.writing.replaces || this.writing.pass.isRetrying) return;
    if ((await this.#readPass()).isFilling || !(await this.db.columnsOf(this.#newName))) return;
    throw new TableError(
      `-O fills ${this.#title}_new, but there is a table of that name which no -O made. ` +
        "Rename it, or name another table after the #.",
    );
  }

  #tableCalled(name: string): Table {
    return new Table(this.db, this.#notes, name);
  }

  async #readCount(): Promise<number> {
    return Number((await this.#notes.read(this.#countNote)) ?? 0);
  }

  async #readPass(): Promise<PassNote> {
    return JSON.parse((await this.#notes.read(this.#passNote)) ?? "{}");
  }

  #writePass(note: PassNote): Promise<void> {
    return this.#notes.write(this.#passNote, JSON.stringify(note));
  }

  #behind(): Error {
    return new TableError(
      `${this.#title} lacks items that this pass has written: it was deleted, or restored from an ` +
        `older copy. Put it back as it was, together with the table _crawl, or crawl again${this.#afresh}.`,
    );
  }

  #takenOver(): Error {
    return new TableError(
      `Another run has begun to replace ${this.#title}, and has dropped what this pass had written. ` +
        `Give each crawl a table of its own, and crawl again${this.#afresh}.`,
    );
  }

  get #afresh(): string {
    return this.writing.isSaved ? " with a new --state folder" : "";
  }
}
