import type { Database } from "./database.js";

// What we must know about a database's tables is kept in its table `_crawl`, as JSON by name, so
// that it is committed with the rows. Every later version must be able to read these:
//
//   columns:TABLE         the column of each field, and the kind of value that it holds
//   pass:TABLE            the last pass that was to replace the table, and whether it has yet to
//   writer:TABLE:WRITER   how many batches of an unfinished run or saved pass the table holds
//   place:TABLE:WRITER    in PostgreSQL, the ids of the table that took them, and of this one

const TABLE = "_crawl";

export class Notes {
  readonly #name: string;

  constructor(private readonly db: Database) {
    this.#name = db.nameOf(TABLE);
  }

  async create(): Promise<void> {
    // IF NOT EXISTS needs the right to make tables even if it makes none, and fails in a race.
    if (await this.db.columnsOf(TABLE)) return;
    await this.db.excludeAll();
    await this.db.query(
      `CREATE TABLE IF NOT EXISTS ${this.#name} (name text PRIMARY KEY, note text NOT NULL)`,
    );
  }

  id(): Promise<string | undefined> {
    return this.db.idOf(TABLE);
  }

  async read(name: string): Promise<string | undefined> {
    const rows = await this.db.query(`SELECT note FROM ${this.#name} WHERE name = $1`, [name]);
    return rows[0]?.[0];
  }

  async write(name: string, note: string): Promise<void> {
    await this.db.query(
      `INSERT INTO ${this.#name} VALUES ($1, $2) ON CONFLICT (name) DO UPDATE SET note = excluded.note`,
      [name, note],
    );
  }

  async delete(name: string): Promise<void> {
    await this.db.query(`DELETE FROM ${this.#name} WHERE name = $1`, [name]);
  }
}
