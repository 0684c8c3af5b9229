import { SetupError } from "@crawl/core";

/** A table, as a user names it: `shop.sqlite#products` or `postgres://host/shop#sales.products`. */
export interface Address {
  readonly kind: "sqlite" | "postgres";
  /** The file, or the URL. It may hold a password. */
  readonly source: string;
  /** The file or the URL with no login and no parameters, for messages. */
  readonly place: string;
  readonly schema?: string;
  readonly table: string;
}

const SQLITE = /^(?![a-z][a-z\d+.-]+:\/)(.*\.(?:sqlite3?|db))(?:#([^/\\]*))?$/is;
const POSTGRES = /^postgres(?:ql)?:/i;
/** An `@` past the host is the end of a password that has broken the URL. */
const POSTGRES_PARTS =
  /^(\w+:\/\/(?:[^/?#]*@)?([^/?#@]*)(?:(\/[^?#@]*)(?:\?[^#]*)?|\?[^#@]*)?)(?:#([^@]*))?$/;
/** PostgreSQL cuts a name at 63 bytes, and `-O` adds `_new`. */
const MOST_NAME_BYTES = 59;

export function isTable(target: string): boolean {
  return POSTGRES.test(target) || SQLITE.test(target);
}

/** Throws a `SetupError`, which quotes no password, if the target is malformed. */
export function addressOf(target: string): Address {
  if (!POSTGRES.test(target)) {
    const [, file, table = "items"] = SQLITE.exec(target)!;
    return { kind: "sqlite", source: file!, place: file!, table: checked(table, file!) };
  }
  const [, source, host, path = "", name = "items"] = POSTGRES_PARTS.exec(target) ?? [];
  if (!source || !/^(\[.*\]|[^:]*)(:\d*)?$/.test(host!) || /[=&]/.test(path + name)) {
    throw new SetupError(
      "Cannot read the PostgreSQL URL. Write postgres://USER:PASSWORD@HOST:PORT/DATABASE?OPTIONS#TABLE. " +
        "In a password, write / as %2F, ? as %3F and # as %23, or give it in PGPASSWORD.",
    );
  }
  const place = `postgres://${host}${path}`;
  const [, schema, table] = /^(?:([^.]+)\.)?(.*)$/s.exec(name)!;
  return { kind: "postgres", source, place, schema, table: checked(table!, place) };
}

/** The table and its database, for messages. */
export function titleOf({ place, schema, table }: Address): string {
  return `${place}#${schema ? `${schema}.` : ""}${table}`;
}

function checked(table: string, place: string): string {
  const isOurs = /^(_crawl|sqlite_)/i.test(table);
  if (/^\P{Cc}+$/u.test(table) && Buffer.byteLength(table) <= MOST_NAME_BYTES && !isOurs)
    return table;
  throw new SetupError(
    `The table of ${place} needs another name after the #: one of 1 to ${MOST_NAME_BYTES} bytes, ` +
      "which begins with neither _crawl nor sqlite_.",
  );
}
