import { join } from "node:path";
import { findProgram, type PostgresServer, startPostgres } from "crawl-testkit";
import Libsql from "libsql";
import pg from "pg";
import { afterAll, beforeAll } from "vitest";

export const initdb = findProgram("initdb", "postgresql");

/** An empty table's place, and a way to ask its database as a user would. */
export interface TestTable {
  readonly target: string;
  readonly restart?: () => Promise<void>;
  /** `$TABLE` in the SQL stands for its name. */
  query(sql: string): Promise<any[]>;
}

export function sqliteTable(folder: string): TestTable {
  const target = join(folder, "shop.sqlite");
  async function query(sql: string): Promise<any[]> {
    const db = new Libsql(target, { timeout: 10_000 });
    try {
      const text = sql.replaceAll("$TABLE", "items");
      if (/^SELECT/.test(text)) return db.prepare(text).all();
      db.exec(text);
      return [];
    } finally {
      db.close();
    }
  }
  return { target, query };
}

/** Runs a server for the tests of a file. Each call of `table` gives a new name in it. */
export function usePostgres(): { server(): PostgresServer; table(): TestTable } {
  let server: PostgresServer;
  let tables = 0;
  beforeAll(
    async () => void (server = (initdb && (await startPostgres(initdb))) as PostgresServer),
  );
  afterAll(() => server?.close());
  function table(): TestTable {
    const name = `t${++tables}`;
    async function query(sql: string): Promise<any[]> {
      const client = new pg.Client(server.url);
      await client.connect();
      return (await client.query(sql.replaceAll("$TABLE", name)).finally(() => client.end())).rows;
    }
    const restart = (): Promise<void> => server.kill().then(() => server.restart());
    return { target: `${server.url}#${name}`, restart, query };
  }
  return { server: () => server, table };
}

/** The field `n` of each row, or nothing if there is no such table. */
export async function numbersIn({ query }: TestTable, suffix = ""): Promise<number[] | undefined> {
  try {
    return (await query(`SELECT * FROM $TABLE${suffix}`)).map(({ n }) => Number(n));
  } catch (error: any) {
    if (/no such table|does not exist/.test(error.message)) return undefined;
    throw error;
  }
}
