import { hash, randomBytes } from "node:crypto";
import { type Cell, type Cells, fitted, type Kind, widerKind } from "./cells.js";
import { BATCH, columnName, EXTRA, KEY, OWN_COLUMNS } from "./column-names.js";
import { type Database, quoted } from "./database.js";
import type { Notes } from "./notes.js";

export interface Row {
  readonly cells: Cells;
  readonly key?: string;
}

interface Column {
  readonly name: string;
  /** Absent if the user made the column or changed its type. It then stays as it is. */
  kind?: Kind;
}

/** A site that makes up field names cannot take a table to the database's limit, 1,600 or more. */
const MOST_FIELDS = 1000;
/** PostgreSQL cannot index much over 2,700 bytes, so a longer key is stored as its digest. */
const MOST_KEY_BYTES = 1000;

/** A table with a column for each field. It is used within transactions, and is stale after a failed one. */
export class Table {
  readonly #sql: string;
  readonly #noteName: string;
  #note: string | undefined;
  #fields = new Map<string, Column>();
  /** Of all its columns. There are none if the table has yet to be made. */
  #types = new Map<string, string>();

  constructor(
    private readonly db: Database,
    private readonly notes: Notes,
    readonly name: string,
  ) {
    this.#sql = db.nameOf(name);
    this.#noteName = `columns:${db.fold(name)}`;
  }

  get exists(): boolean {
    return this.#types.size > 0;
  }

  /** Reads its columns, unless they are as we left them. Another worker may have added some. */
  async load(): Promise<this> {
    const note = await this.notes.read(this.#noteName);
    if (note !== undefined && note === this.#note) return this;
    this.#note = note;
    this.#types = (await this.db.columnsOf(this.name)) ?? new Map();
    this.#fields = new Map();
    for (const [field, { name, kind }] of JSON.parse(note ?? "[]") as [string, Column][]) {
      const isAsMade = kind && this.#types.get(name) === this.db.typeOf(kind);
      if (this.#types.has(name)) this.#fields.set(field, isAsMade ? { name, kind } : { name });
    }
    return this;
  }

  /** Adds rows, or updates those whose keys it has. `batch` marks the ones that are added. */
  async write(given: readonly Row[], batch: string | undefined): Promise<void> {
    const rows = lastOfEachKey(given);
    const kinds = new Map<string, Kind>();
    for (const { cells } of rows) {
      for (const [field, { kind }] of cells)
        kinds.set(field, widerKind(kinds.get(field) ?? "null", kind));
    }
    const late = [...kinds.keys()].filter((field) => !this.#fields.has(field));
    const extra = late.slice(Math.max(0, MOST_FIELDS - this.#fields.size));
    for (const field of extra) kinds.delete(field);
    const hasKeys = rows.some(({ key }) => key !== undefined);
    await this.#fit(kinds, [extra.length > 0 && EXTRA, hasKeys && KEY, batch && BATCH]);

    await this.db.insert(
      this.name,
      this.#written(),
      rows.map((row) => this.#cellsOf(row, batch)),
      hasKeys ? this.#orUpdate() : "",
    );
  }

  /** Makes the table, if no item has. */
  async create(): Promise<void> {
    await this.#fit(new Map(), []);
  }

  async count(): Promise<number> {
    return Number((await this.db.query(`SELECT count(*) FROM ${this.#sql}`))[0]![0]);
  }

  /** Deletes the rows that a writer added after its first `count` batches. */
  async deleteBatches(writer: string, count: number): Promise<void> {
    await this.db.query(
      `DELETE FROM ${this.#sql} WHERE CASE WHEN ${BATCH} LIKE $1
       THEN CAST(substr(${BATCH}, ${writer.length + 2}) AS bigint) > $2 END`,
      [`${writer}-%`, count],
    );
  }

  async drop(): Promise<void> {
    await this.db.query(`DROP TABLE IF EXISTS ${this.#sql}`);
    await this.notes.delete(this.#noteName);
    await this.load();
  }

  /** Has the other table's rows from now on, and no others. The other is gone. */
  async replaceWith(other: Table): Promise<void> {
    const referrers = await this.db.referrersOf(this.name);
    if (this.exists && (referrers.length > 0 || (await this.#isBuiltOn()))) {
      if (referrers.length > 0) await this.#deleteMissingFrom(other, referrers);
      else await this.db.query(`DELETE FROM ${this.#sql}`);
      await this.#copyFrom(other);
    } else {
      await this.drop();
      await this.db.query(`ALTER TABLE ${other.#sql} RENAME TO ${quoted(this.name)}`);
      await this.notes.write(this.#noteName, other.#note ?? "[]");
    }
    await other.drop();
  }

  /** Whether dropping it would take something of the user's with it. */
  async #isBuiltOn(): Promise<boolean> {
    const ours = [...this.#fields.values()].filter(({ kind }) => kind).map(({ name }) => name);
    const made = new Set([...ours, ...OWN_COLUMNS]);
    return (
      [...this.#types.keys()].some((name) => !made.has(name)) || this.db.hasDependents(this.name)
    );
  }

  /** Deleting a row can delete those that refer to it. So one whose item is still there stays, to be updated. */
  async #deleteMissingFrom(other: Table, referrers: readonly string[]): Promise<void> {
    const { db } = this;
    const hasKeys = this.#types.has(KEY) && other.#types.has(KEY);
    const unmatchable = `SELECT 1 FROM ${this.#sql} ${hasKeys ? `WHERE ${KEY} IS NULL` : ""} LIMIT 1`;
    if ((await db.query(unmatchable)).length > 0)
      throw new Error(
        `${referrers.join(" and ")} refers to it by a foreign key, and -O would delete the rows that have no itemKey. ` +
          `The items are in ${other.name}. Use -o. Or, with an itemKey, drop the foreign key for one run`,
      );
    if (!hasKeys) return;
    await db.query(
      `DELETE FROM ${this.#sql} AS kept
       WHERE NOT EXISTS (SELECT 1 FROM ${other.#sql} AS given WHERE given.${KEY} = kept.${KEY})`,
    );
  }

  async #copyFrom(other: Table): Promise<void> {
    const own = OWN_COLUMNS.filter((name) => other.#types.has(name));
    await this.#fit(
      new Map([...other.#fields].map(([field, { kind = "json" }]) => [field, kind])),
      own,
    );
    const pairs = [
      ...[...other.#fields].map(([field, from]) => ({ from, to: this.#fields.get(field)!.name })),
      ...own.map((name) => ({ from: { name } as Column, to: name })),
    ];
    const values = pairs.map(({ from: { name, kind }, to }) =>
      this.db.convert(name, other.#types.get(name)!, this.#types.get(to)!, kind),
    );
    const names = pairs.map(({ to }) => quoted(to));
    // Without a WHERE, SQLite would read the ON as that of a join.
    await this.db.query(
      `INSERT INTO ${this.#sql} (${names.join()}) SELECT ${values.join()} FROM ${other.#sql}
       WHERE true ${own.includes(KEY) ? this.#orUpdate() : ""}`,
    );
  }

  /** The end of an INSERT, by which a known key updates its row. */
  #orUpdate(): string {
    const updates = this.#written()
      .filter((name) => name !== BATCH)
      .map((name) => `${quoted(name)} = excluded.${quoted(name)}`);
    return `ON CONFLICT (${KEY}) DO UPDATE SET ${updates.join()}`;
  }

  /** Gives each field a column that holds its kind of value, and adds those of our own that are named. */
  async #fit(kinds: ReadonlyMap<string, Kind>, own: readonly unknown[]): Promise<void> {
    const { db } = this;
    const existed = this.exists;
    const added: string[] = [];
    const add = (name: string, kind: Kind): Column => {
      this.#types.set(name, db.typeOf(kind));
      added.push(name);
      return { name, kind };
    };
    let hasChanged = false;
    for (const [field, kind] of kinds) {
      const column = this.#fields.get(field);
      if (!column) {
        const taken = [...this.#fields.values()].map(({ name }) => name);
        const name = columnName(field, { db, existing: [...this.#types.keys()], taken });
        this.#fields.set(field, this.#types.has(name) ? { name } : add(name, kind));
      } else if (column.kind && widerKind(column.kind, kind) !== column.kind) {
        await this.#widen(column, widerKind(column.kind, kind));
      } else continue;
      hasChanged = true;
    }
    for (const name of OWN_COLUMNS) {
      if (own.includes(name) && !this.#types.has(name)) add(name, name === EXTRA ? "json" : "text");
    }
    // A table needs a column, even if its items have no fields.
    if (this.#written().length === 0) add(BATCH, "text");
    if (!hasChanged && added.length === 0) return;

    const definitions = added.map((name) => `${quoted(name)} ${this.#types.get(name)}`);
    if (!existed) await db.query(`CREATE TABLE ${this.#sql} (${definitions.join(", ")})`);
    else
      for (const each of definitions) await db.query(`ALTER TABLE ${this.#sql} ADD COLUMN ${each}`);
    if (added.includes(KEY)) {
      // Not named after its table, which may be renamed.
      const index = `_crawl_key_${randomBytes(6).toString("hex")}`;
      await db.query(`CREATE UNIQUE INDEX ${index} ON ${this.#sql} (${KEY})`);
    }
    await this.notes.write(this.#noteName, JSON.stringify([...this.#fields]));
    this.#note = JSON.stringify([...this.#fields]);
  }

  async #widen(column: Column, kind: Kind): Promise<void> {
    const [from, to] = [this.#types.get(column.name)!, this.db.typeOf(kind)];
    if (from === to || (await this.db.retype(this.name, column.name, from, to))) {
      column.kind = kind;
      this.#types.set(column.name, to);
    } else if (from === "text") {
      column.kind = undefined; // Any value can be written as text.
    } else {
      throw new Error(
        `the column ${quoted(column.name)} is ${from}, an item has another kind of value for it, and a view ` +
          "keeps it from becoming jsonb. Give the field one type, or drop the view for one run",
      );
    }
  }

  /** The columns that an item fills. Any other is the user's, and keeps its default. */
  #written(): string[] {
    const own = OWN_COLUMNS.filter((name) => this.#types.has(name));
    return [...[...this.#fields.values()].map(({ name }) => name), ...own];
  }

  #cellsOf({ cells, key }: Row, batch: string | undefined): Cells {
    const row = new Map<string, Cell>();
    const extra: [string, unknown][] = [];
    for (const [field, cell] of cells) {
      const column = this.#fields.get(field);
      if (column) row.set(column.name, fitted(cell, this.#types.get(column.name)));
      else extra.push([field, typeof cell.value === "bigint" ? String(cell.value) : cell.value]);
    }
    if (extra.length > 0) row.set(EXTRA, { kind: "json", value: Object.fromEntries(extra) });
    if (batch) row.set(BATCH, { kind: "text", value: batch });
    if (key === undefined) return row;
    const isLong = Buffer.byteLength(key) > MOST_KEY_BYTES;
    return row.set(KEY, { kind: "text", value: isLong ? `sha256:${hash("sha256", key)}` : key });
  }
}

/** One statement cannot update a row twice. */
function lastOfEachKey(rows: readonly Row[]): Row[] {
  return [...new Map(rows.map((row) => [row.key ?? row, row])).values()];
}
