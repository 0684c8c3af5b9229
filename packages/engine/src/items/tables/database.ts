import type { Release } from "../files/file-lock.js";
import type { Address } from "./address.js";
import type { Cells, Kind } from "./cells.js";

/** All in which SQLite and PostgreSQL differ. A table is given by its bare name. */
export interface Database {
  /** It has yet to be made, so there is nothing to read in it. */
  readonly isMissing: boolean;
  /** Connects if need be. No other writer of the table runs meanwhile. */
  transaction<Result>(work: () => Promise<Result>): Promise<Result>;
  /** For the rest of this transaction, keeps out all who call this too, whatever their table. */
  excludeAll(): Promise<void>;
  /** Rows as arrays. Parameters are `$1`, `$2`, and appear in that order. */
  query(sql: string, parameters?: readonly (string | number)[]): Promise<any[][]>;
  /** Whether the same transaction may succeed later. */
  isTransient(error: unknown): boolean;
  /** Ends the connection, and fails a transaction that is under way. The next one connects again. */
  disconnect(): Promise<void>;
  /** Takes the right to replace the table, unless another run has it. */
  lock(): Promise<Release>;

  /** The table as SQL. */
  nameOf(table: string): string;
  /** Two names are one if this makes them equal. */
  fold(name: string): string;
  /** Names that the database keeps for columns of its own. */
  readonly reserved: readonly string[];
  typeOf(kind: Kind): string;
  /** The type of each column, if there is such a table. */
  columnsOf(table: string): Promise<Map<string, string> | undefined>;
  /** Keeps the values. Gives `false`, and changes nothing, if a view needs the type as it is. */
  retype(table: string, column: string, from: string, to: string): Promise<boolean>;
  /** `onConflict` ends the statement. A column for which a row has no cell is NULL. */
  insert(
    table: string,
    columns: readonly string[],
    rows: readonly Cells[],
    onConflict: string,
  ): Promise<void>;
  /** SQL for a column's value as another type. `kind` is what it holds. */
  convert(column: string, from: string, to: string, kind?: Kind): string;
  /** Whether somebody has given the table a view, an index, a trigger or the like. */
  hasDependents(table: string): Promise<boolean>;
  /** The other tables that have a foreign key to it. */
  referrersOf(table: string): Promise<string[]>;
  /** What tells it from a later table of the same name. Nothing, where tables are not restored one by one. */
  idOf(table: string): Promise<string | undefined>;
}

/** Loads the driver. Nothing is opened until the first transaction. */
export async function databaseAt(address: Address): Promise<Database> {
  return address.kind === "sqlite"
    ? new (await import("./sqlite.js")).Sqlite(address)
    : new (await import("./postgres.js")).Postgres(address);
}

/** The only way in which a name gets into SQL. Values go as parameters. */
export function quoted(name: string): string {
  return `"${name.replaceAll('"', '""')}"`;
}
