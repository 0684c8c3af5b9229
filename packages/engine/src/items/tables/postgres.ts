import { SetupError } from "@crawl/core";
import { stringifyJson } from "@crawl/core/internal";
import pg from "pg";
import type { Release } from "../files/file-lock.js";
import { type Address, titleOf } from "./address.js";
import type { Cells, Kind } from "./cells.js";
import { type Database, quoted } from "./database.js";

const TYPES: Record<Kind, string> = {
  null: "text",
  boolean: "boolean",
  number: "numeric",
  text: "text",
  bytes: "text",
  time: "timestamp with time zone",
  json: "jsonb",
};
/** A lost connection, a restart, a failover, too many clients, and losing out to another transaction. */
const TRANSIENT = /^(08|57P0[1235]|25006|25P03|53300|40001|40P01|55P03)/;
const CONNECT_TIMEOUT_MS = 10_000;
/** A worker that freezes in a transaction would otherwise hold up all the others. */
const BEGIN = `BEGIN ISOLATION LEVEL READ COMMITTED; SET LOCAL synchronous_commit = on;
  SET LOCAL idle_in_transaction_session_timeout = '20s'`;
/** NUL and half a surrogate pair, which PostgreSQL cannot store. An escaped backslash is passed over. */
const UNSTORABLE = /(\\\\)|\\u(?:0000|d[89a-f]..)/g;
/** A time as a `Date` writes it, whatever the server's zone. */
const AS_IN_JSON = `AT TIME ZONE 'UTC', 'YYYY-MM-DD"T"HH24:MI:SS.MS"Z"'`;

// The driver takes the default user from USER, which cron does not set.
pg.defaults.user ??= process.env.LOGNAME;

/** The connection has failed, and the server has not said why. */
class ConnectionLost extends Error {}

/** The driver has these, and its types do not. */
type Client = pg.Client & { ref(): void; unref(): void };

export class Postgres implements Database {
  readonly isMissing = false;
  readonly reserved = ["tableoid", "xmin", "cmin", "xmax", "cmax", "ctid"];
  #client: Client | undefined;
  #serverId: string | undefined;

  constructor(private readonly address: Address) {}

  async transaction<Result>(work: () => Promise<Result>): Promise<Result> {
    try {
      await this.#connect();
      const name = pg.escapeLiteral(`crawl:${this.address.table}`);
      await this.query(`${BEGIN}; SELECT pg_advisory_xact_lock(hashtext(${name}))`);
      const result = await work();
      await this.query("COMMIT");
      // An idle connection must not hide that the process has nothing left to wait for.
      this.#client?.unref();
      return result;
    } catch (error) {
      await this.disconnect();
      throw error;
    }
  }

  async query(sql: string, parameters: readonly (string | number)[] = []): Promise<any[][]> {
    if (!this.#client) throw new ConnectionLost("the connection has ended");
    const query = { text: sql, values: [...parameters], rowMode: "array" as const };
    return (await this.#client.query(query).catch(rethrow)).rows;
  }

  async excludeAll(): Promise<void> {
    await this.query("SELECT pg_advisory_xact_lock(hashtext('crawl'))");
  }

  isTransient(error: any): boolean {
    return error instanceof ConnectionLost || TRANSIENT.test(error.code);
  }

  async disconnect(): Promise<void> {
    const client = this.#client;
    this.#client = this.#serverId = undefined;
    // Not awaited, since a server that is frozen never answers.
    void client?.end();
    client?.unref();
  }

  /** Held by a transaction and not by the session, which a pooler would hand on with the lock. */
  async lock(): Promise<Release> {
    const { schema = "", table } = this.address;
    try {
      await this.#connect();
      // With keep-alives the server lets go of it soon after this machine has lost power.
      await this.query(`BEGIN ISOLATION LEVEL READ COMMITTED; SET LOCAL tcp_keepalives_idle = 60;
        SET LOCAL idle_in_transaction_session_timeout = 0`);
      const name = `hashtext(${pg.escapeLiteral(schema)}), hashtext(${pg.escapeLiteral(table)})`;
      const [isTaken] = (await this.query(`SELECT pg_try_advisory_xact_lock(${name})`))[0]!;
      if (!isTaken) {
        const fix = "Wait for it to end, or give this run a table of its own.";
        throw new SetupError(`Another run is writing to ${titleOf(this.address)}. ${fix}`);
      }
    } catch (error) {
      await this.disconnect();
      throw error;
    }
    this.#client?.unref();
    return () => void this.disconnect();
  }

  nameOf(table: string): string {
    const { schema } = this.address;
    return schema ? `${quoted(schema)}.${quoted(table)}` : quoted(table);
  }

  fold(name: string): string {
    return name;
  }

  typeOf(kind: Kind): string {
    return TYPES[kind];
  }

  async columnsOf(table: string): Promise<Map<string, string> | undefined> {
    const rows = await this.query(
      `SELECT attname, format_type(atttypid, atttypmod) FROM pg_attribute
       WHERE attrelid = to_regclass($1) AND attnum > 0 AND NOT attisdropped ORDER BY attnum`,
      [this.nameOf(table)],
    );
    return rows.length > 0 ? new Map(rows as [string, string][]) : undefined;
  }

  async retype(table: string, column: string, from: string, to: string): Promise<boolean> {
    await this.query("SAVEPOINT retype");
    try {
      await this.query(
        `ALTER TABLE ${this.nameOf(table)} ALTER ${quoted(column)} TYPE ${to} USING ${this.convert(column, from, to)}`,
      );
      return true;
    } catch (error: any) {
      if (error.code !== "0A000") throw error;
      await this.query("ROLLBACK TO retype");
      return false;
    }
  }

  /** The whole batch is one parameter, and the server reads each value as its column's type. */
  async insert(
    table: string,
    columns: readonly string[],
    rows: readonly Cells[],
    onConflict: string,
  ): Promise<void> {
    const records = rows.map((row) =>
      Object.fromEntries([...row].map(([column, { value }]) => [column, value])),
    );
    const json = stringifyJson(records).replace(UNSTORABLE, (_all, kept) => kept ?? "\ufffd");
    const [name, names] = [this.nameOf(table), columns.map(quoted).join()];
    await this.query(
      `INSERT INTO ${name} (${names})
       SELECT ${names} FROM json_populate_recordset(NULL::${name}, $1) ${onConflict}`,
      [json],
    );
  }

  convert(column: string, from: string, to: string, kind?: Kind): string {
    if (from === to) return quoted(column);
    if (kind === "bytes" && to === "bytea") return `decode(${quoted(column)}, 'base64')`;
    const value = from === TYPES.time ? `to_char(${quoted(column)} ${AS_IN_JSON})` : quoted(column);
    const json = `to_jsonb(${value})`;
    if (/^jsonb?$/.test(to)) return json;
    // With no length, so that a text that is too long is refused and not cut.
    return `(${json} #>> '{}')::${to.replace(/^character.*\)$/, "text")}`;
  }

  async hasDependents(table: string): Promise<boolean> {
    const found = await this.query(
      `SELECT 1 FROM pg_depend LEFT JOIN pg_class ON classid = 'pg_class'::regclass AND oid = objid
       WHERE refclassid = 'pg_class'::regclass AND refobjid = to_regclass($1) AND deptype <> 'i'
       AND coalesce(relname, '') !~ '^_crawl'
       UNION SELECT 1 FROM pg_class WHERE oid = to_regclass($1)
       AND (relacl IS NOT NULL OR relrowsecurity OR reloptions IS NOT NULL OR relreplident <> 'd'
         OR pg_get_userbyid(relowner) <> current_user)
       UNION SELECT 1 FROM pg_attribute WHERE attrelid = to_regclass($1) AND attnum > 0
       AND (attacl IS NOT NULL OR attnotnull)
       UNION SELECT 1 FROM pg_description WHERE classoid = 'pg_class'::regclass AND objoid = to_regclass($1)`,
      [this.nameOf(table)],
    );
    return found.length > 0;
  }

  async referrersOf(table: string): Promise<string[]> {
    const rows = await this.query(
      `SELECT DISTINCT conrelid::regclass::text FROM pg_constraint
       WHERE confrelid = to_regclass($1) AND conrelid <> confrelid`,
      [this.nameOf(table)],
    );
    return rows.flat();
  }

  /** New servers give out the same oids, so the server's own id is part of it. */
  async idOf(table: string): Promise<string | undefined> {
    const [oid] = (await this.query("SELECT to_regclass($1)::oid", [this.nameOf(table)]))[0]!;
    return oid ? `${oid} ${(this.#serverId ??= await this.#askServerId())}` : undefined;
  }

  /** Where a host withholds the id, the server's start tells servers apart too, until it restarts. */
  async #askServerId(): Promise<string> {
    const may = await this.query("SELECT has_function_privilege('pg_control_system()', 'EXECUTE')");
    const id = may[0]![0]
      ? "system_identifier FROM pg_control_system()"
      : "extract(epoch FROM pg_postmaster_start_time())";
    return String((await this.query(`SELECT ${id}`))[0]![0]);
  }

  async #connect(): Promise<void> {
    if (this.#client) return this.#client.ref();
    const client = (this.#client = new pg.Client({
      connectionString: this.address.source,
      connectionTimeoutMillis: CONNECT_TIMEOUT_MS,
      fallback_application_name: "crawl",
      keepAlive: true,
      keepAliveInitialDelayMillis: CONNECT_TIMEOUT_MS,
    }) as Client);
    // A connection that breaks while it is idle is replaced by the next transaction.
    client.on("error", () => this.#client === client && void this.disconnect());
    await client.connect().catch(rethrow);
  }
}

function rethrow(error: any): never {
  if (error instanceof pg.DatabaseError) throw error;
  if (/^SASL.*password/.test(error.message))
    throw new Error("the server wants a password. Give it in the URL, or in PGPASSWORD");
  // When every address of a host refuses, the error has a code and no message.
  throw new ConnectionLost(error.message || error.code);
}
