import { existsSync, mkdirSync, statSync } from "node:fs";
import { dirname, resolve } from "node:path";
import Libsql from "libsql";
import pLimit from "p-limit";
import { lockFile, type Release } from "../files/file-lock.js";
import { realPathOf } from "../files/replace-file.js";
import type { Address } from "./address.js";
import type { Cell, Cells } from "./cells.js";
import { type Database, quoted } from "./database.js";

/** The driver is synchronous, so two transactions of one process could only get in each other's way. */
const oneAtATime = pLimit(1);
/** A sync blocks the whole process, so a fast crawl spends at most this share of its time on them. */
const MOST_TIME_SYNCING = 0.01;
/** Each late field outdates a statement. */
const MOST_STATEMENTS = 32;

interface Open {
  readonly db: Libsql.Database;
  readonly statements: Map<string, Libsql.Statement>;
  readonly inode: bigint;
  users: number;
  /** The file's own journal mode, which it gets back. */
  mode?: string;
}

/** The tables of one file share a connection, so that the last of them can tidy the file. */
const openFiles = new Map<string, Open>();

export class Sqlite implements Database {
  readonly reserved = [];
  readonly #path: string;
  #open: Open | undefined;
  #restUntilMs = 0;

  constructor(private readonly address: Address) {
    this.#path = resolve(address.source);
  }

  get isMissing(): boolean {
    return !existsSync(this.#path);
  }

  transaction<Result>(work: () => Promise<Result>): Promise<Result> {
    return oneAtATime(async () => {
      const { db } = await this.#connect();
      // Now and then, so that after a power cut the job is not found to be ahead of its items.
      const syncs = performance.now() >= this.#restUntilMs;
      db.exec(`PRAGMA synchronous = ${syncs ? "FULL" : "NORMAL"}; BEGIN IMMEDIATE`);
      try {
        const result = await work();
        const startedAtMs = performance.now();
        db.exec("COMMIT");
        if (syncs)
          this.#restUntilMs = startedAtMs + (performance.now() - startedAtMs) / MOST_TIME_SYNCING;
        return result;
      } finally {
        if (db.inTransaction) db.exec("ROLLBACK");
      }
    });
  }

  async query(sql: string, parameters: readonly (string | number)[] = []): Promise<any[][]> {
    const statement = this.#prepare(sql);
    if (statement.reader) return statement.raw().all(parameters) as any[][];
    statement.run(parameters);
    return [];
  }

  /** Every transaction does. */
  async excludeAll(): Promise<void> {}

  isTransient(error: any): boolean {
    return /^SQLITE_(BUSY|LOCKED)/.test(error.code);
  }

  disconnect(): Promise<void> {
    return oneAtATime(() => {
      const open = this.#open;
      this.#open = undefined;
      if (!open || --open.users > 0) return;
      if (openFiles.get(this.#path) === open) openFiles.delete(this.#path);
      try {
        // The items are then all in the one file, for whoever copies it.
        open.db.exec(
          `PRAGMA wal_checkpoint(TRUNCATE); PRAGMA journal_mode = ${open.mode ?? "wal"}`,
        );
      } catch {
        // As when another program has it open. The log holds the items until that one closes it.
      }
      open.db.close();
    });
  }

  async lock(): Promise<Release> {
    return lockFile(`${await realPathOf(this.#path)}#${this.fold(this.address.table)}`, false);
  }

  nameOf = quoted;

  fold(name: string): string {
    return name.replace(/[A-Z]/g, (letter) => letter.toLowerCase());
  }

  /** In a column with no type, each value keeps its own. */
  typeOf(): string {
    return "";
  }

  async columnsOf(table: string): Promise<Map<string, string> | undefined> {
    const rows = await this.query("SELECT name, type FROM pragma_table_info($1)", [table]);
    return rows.length > 0 ? new Map(rows as [string, string][]) : undefined;
  }

  async retype(): Promise<boolean> {
    return true;
  }

  async insert(
    table: string,
    columns: readonly string[],
    rows: readonly Cells[],
    onConflict: string,
  ): Promise<void> {
    const [names, values] = [columns.map(quoted).join(), columns.map(() => "?").join()];
    const insert = this.#prepare(
      `INSERT INTO ${quoted(table)} (${names}) VALUES (${values}) ${onConflict}`,
    );
    for (const row of rows) insert.run(columns.map((column) => parameterOf(row.get(column))));
  }

  convert = quoted;

  /** A view is none, since it finds its table by name. */
  async hasDependents(table: string): Promise<boolean> {
    const found = await this.query(
      `SELECT 1 FROM sqlite_master WHERE tbl_name = $1 COLLATE NOCASE
       AND type <> 'table' AND name NOT GLOB '_crawl*'`,
      [table],
    );
    return found.length > 0;
  }

  async referrersOf(table: string): Promise<string[]> {
    const rows = await this.query(
      `SELECT DISTINCT name FROM sqlite_master, pragma_foreign_key_list(name)
       WHERE type = 'table' AND "table" = $1 COLLATE NOCASE AND name <> "table" COLLATE NOCASE`,
      [table],
    );
    return rows.flat();
  }

  async idOf(): Promise<undefined> {}

  async #connect(): Promise<Open> {
    const open = (this.#open ??= this.#join());
    if (open.inode !== this.#inode()) throw new Error("the file was deleted or replaced");
    if (!open.mode) {
      const [mode] = (await this.query("PRAGMA journal_mode"))[0]!;
      // With a log, readers and the crawl do not wait for each other. The legacy rule lets a table
      // be renamed while a view waits for its name.
      open.db.exec("PRAGMA journal_mode = WAL; PRAGMA legacy_alter_table = ON");
      open.mode = mode;
    }
    return open;
  }

  #join(): Open {
    let open = openFiles.get(this.#path);
    if (!open || open.inode !== this.#inode()) {
      mkdirSync(dirname(this.#path), { recursive: true });
      const db = new Libsql(this.#path);
      open = { db, statements: new Map(), inode: this.#inode()!, users: 0 };
      openFiles.set(this.#path, open);
    }
    open.users++;
    return open;
  }

  #inode(): bigint | undefined {
    return statSync(this.#path, { bigint: true, throwIfNoEntry: false })?.ino;
  }

  #prepare(sql: string): Libsql.Statement {
    const { db, statements } = this.#open!;
    if (statements.size > MOST_STATEMENTS) statements.clear();
    if (!statements.has(sql)) statements.set(sql, db.prepare(sql));
    return statements.get(sql)!;
  }
}

/** The driver binds every number as a float, and only a BigInt as an integer. */
function parameterOf(cell: Cell | undefined): string | number | bigint | null {
  const value: any = cell?.value ?? null;
  if (cell?.kind === "json") return JSON.stringify(value);
  if (typeof value === "boolean" || Number.isSafeInteger(value)) return BigInt(value);
  return typeof value === "bigint" && value !== BigInt.asIntN(64, value) ? String(value) : value;
}
