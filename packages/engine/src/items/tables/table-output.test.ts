import { existsSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { SetupError } from "@crawl/core";
import { tempFolder } from "crawl-testkit";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { encodeItem } from "../encode-item.js";
import { lockTargets, openOutput } from "../open-output.js";
import { outputContract } from "../output.contract.js";
import { addressOf, isTable, titleOf } from "./address.js";
import { cellsOf } from "./cells.js";
import { Connection } from "./connection.js";
import { databaseAt } from "./database.js";
import { initdb, numbersIn, sqliteTable, usePostgres } from "./databases.helper.js";
import { TableWriter } from "./table-writer.js";

const postgres = usePostgres();
const csv = { bom: false, escapeFormulas: true };
const folder = () => tempFolder(onTestFinished);
const itemOf = (value, keyField?) => ({
  value,
  json: encodeItem(value),
  key: keyField ? encodeItem(value[keyField]) : undefined,
});

async function open(file, { overwrite = false, ...options } = {}) {
  const output = await openOutput([{ file, overwrite }], { csv, ...options });
  await output.begin();
  return output;
}

/** One run, with each list of items as a batch. */
async function run({ target }, batches, { key = "", isGood = true, ...options } = {}) {
  const output = await open(target, options);
  try {
    for (const batch of batches) {
      for (const value of batch) void output.write(itemOf(value, key));
      await output.checkpoint();
    }
  } finally {
    await output.close();
  }
  if (isGood) await output.accept();
}

const DATABASES = [
  { name: "SQLite", tableIn: sqliteTable },
  ...(initdb ? [{ name: "PostgreSQL", tableIn: postgres.table }] : []),
];

describe.each(DATABASES)("$name", ({ tableIn }) => {
  outputContract((root) => {
    const table = tableIn(root);
    const filling = async () =>
      (await numbersIn(table, "_new"))?.length ? numbersIn(table, "_new") : undefined;
    return {
      target: table.target,
      restart: table.restart,
      read: async () => (await filling()) ?? (await numbersIn(table)),
      readLastGood: async () => (await filling()) && numbersIn(table),
    };
  });

  test("a late field adds a column, and a key updates its row in place", async () => {
    const table = tableIn(folder());
    const long = "é".repeat(5000);
    await run(table, [[{ sku: "a", old: "x" }, { sku: long }], [{ sku: "b", late: "y" }]], {
      key: "sku",
    });
    await run(table, [[{ sku: "a", late: "1" }, { sku: long }, { sku: "a", late: "2" }]], {
      key: "sku",
    });
    expect(await table.query("SELECT sku, old, late FROM $TABLE ORDER BY sku")).toEqual([
      { sku: "a", old: null, late: "2" },
      { sku: "b", old: null, late: "y" },
      { sku: long, old: null, late: null },
    ]);
  });

  test("a batch that is sent again, as when its answer was lost, is stored once", async () => {
    const table = tableIn(folder());
    const address = addressOf(table.target);
    const writing = {
      writer: "w",
      isSaved: false,
      replaces: false,
      pass: { id: "", isRetrying: false },
    };
    const writer = new TableWriter(await databaseAt(address), address, writing, undefined);
    onTestFinished(() => writer.disconnect());
    const write = (n) => writer.write([{ cells: cellsOf(itemOf({ n })) }], n);
    await writer.begin(0);
    for (const n of [1, 1, 2]) await write(n);
    await expect(write(4)).rejects.toThrow("lacks items");
    expect(await numbersIn(table)).toEqual([1, 2]);
  });

  test("taking back a batch keeps the rows that it only updated", async () => {
    const [table, job] = [tableIn(folder()), { folder: folder(), checkpoint: undefined }];
    await run(table, [[{ n: 1 }]], { key: "n", job });
    const output = await open(table.target, { job });
    const checkpoint = await output.checkpoint();
    for (const n of [1, 2]) void output.write(itemOf({ n }, "n"));
    await output.close();
    await run(table, [], { job: { ...job, checkpoint } });
    expect(await numbersIn(table)).toEqual([1]);
  });

  test("each of a site's names gets a column of its own, run after run", async () => {
    const table = tableIn(folder());
    const names = [
      "price",
      "Price",
      "PRICE",
      "Price_2",
      "",
      "_",
      "a\0b",
      "a_b",
      "\ud800",
      "_key",
      "_batch",
      "xmin",
      "rowid",
      "select",
      "$1",
      "?",
      "a.b",
      "__proto__",
      'x"); DROP TABLE items; --',
      "é".repeat(40),
      `${"é".repeat(40)}s`,
    ];
    const item = (order) =>
      Object.fromEntries(order.map((name) => [name, `'); ${names.indexOf(name)}`]));
    await run(table, [[item(names)]]);
    await run(table, [[item(names.toReversed())]]);
    const [first, second] = await table.query("SELECT * FROM $TABLE");
    expect(second).toEqual(first);
    // The test's own driver cannot give a field of this name.
    const [{ proto }] = await table.query('SELECT "__proto__" AS proto FROM $TABLE');
    expect(new Set([...Object.values(first), proto])).toEqual(new Set(Object.values(item(names))));
    expect(first).toMatchObject({ price: "'); 0", _key_2: "'); 9" });
  });

  test("fields past the thousandth are kept together", async () => {
    const table = tableIn(folder());
    await run(table, [
      [Object.fromEntries(Array.from({ length: 1002 }, (_, n) => [`f${n}`, "x"]))],
    ]);
    const [{ extra }] = await table.query("SELECT CAST(_extra AS text) AS extra FROM $TABLE");
    expect(JSON.parse(extra)).toEqual({ f1000: "x", f1001: "x" });
  });

  test("long integers keep their digits", async () => {
    const table = tableIn(folder());
    const ids = [1, 2n ** 63n - 1n, -(10n ** 30n) - 1n, 0.1];
    await run(
      table,
      ids.map((id) => [{ id }]),
    );
    const rows = await table.query("SELECT CAST(id AS text) AS id FROM $TABLE");
    expect(rows.map(({ id }) => id)).toEqual(ids.map(String));
  });

  test("a table that the user made keeps its own columns, with -o and -O", async () => {
    const table = tableIn(folder());
    await table.query("CREATE TABLE $TABLE (n integer, inStock text, shop text DEFAULT 'mine')");
    await run(table, [[{ n: 1, inStock: "yes" }]]);
    expect(Object.values((await table.query("SELECT * FROM $TABLE"))[0])).toEqual([
      1,
      "yes",
      "mine",
    ]);
    await run(table, [[{ n: 2, late: "x" }]], { overwrite: true });
    expect(Object.values((await table.query("SELECT * FROM $TABLE"))[0])).toEqual([
      2,
      null,
      "mine",
      "x",
    ]);
  });

  test("-O leaves no old column behind, but keeps a user's views and indexes working", async () => {
    const table = tableIn(folder());
    await run(table, [[{ n: 1, old: "x" }]], { overwrite: true });
    await run(table, [[{ n: 2 }]], { overwrite: true, key: "n" });
    expect(Object.keys((await table.query("SELECT * FROM $TABLE"))[0])).toEqual(["n", "_key"]);
    await table.query("CREATE VIEW $TABLE_view AS SELECT n FROM $TABLE");
    await run(table, [[{ n: 3 }]], { overwrite: true, key: "n" });
    await table.query("CREATE INDEX $TABLE_index ON $TABLE (n)");
    await run(table, [[{ n: 4, late: true }]], { overwrite: true, key: "n" });
    await run(table, [[{ n: 4 }]], { key: "n" });
    expect([await numbersIn(table, "_view"), await numbersIn(table, "_new")]).toEqual([
      [4],
      undefined,
    ]);
    await table.query("DROP INDEX $TABLE_index");
  });

  describe("-O on a table that another refers to", () => {
    async function referredTo(key) {
      const table = tableIn(folder());
      await run(table, [[{ n: 1, old: "x" }, { n: 2 }]], { overwrite: true, key });
      await table.query("CREATE UNIQUE INDEX $TABLE_index ON $TABLE (n)");
      await table.query(
        "CREATE TABLE $TABLE_notes (n integer REFERENCES $TABLE (n) ON DELETE CASCADE)",
      );
      await table.query("INSERT INTO $TABLE_notes VALUES (1), (2)");
      return table;
    }

    test("updates the rows that stay, so that only the notes of removed items go", async () => {
      const table = await referredTo("n");
      await run(table, [[{ n: 1, late: "y" }, { n: 3 }]], { overwrite: true, key: "n" });
      expect(await table.query("SELECT old, late FROM $TABLE WHERE n = 1")).toEqual([
        { old: null, late: "y" },
      ]);
      expect([await numbersIn(table), await numbersIn(table, "_notes")]).toEqual([[1, 3], [1]]);
    });

    test.each(["", "n"])("deletes no row that has no key (the key is now %j)", async (key) => {
      const table = await referredTo("");
      await expect(run(table, [[{ n: 1 }]], { overwrite: true, key })).rejects.toThrow(
        "_notes refers to it",
      );
      expect([await numbersIn(table, "_notes"), await numbersIn(table, "_new")]).toEqual([
        [1, 2],
        [1],
      ]);
    });
  });

  test("-O drops no table that it did not make", async () => {
    const table = tableIn(folder());
    await table.query("CREATE TABLE $TABLE_new (n integer)");
    await expect(open(table.target, { overwrite: true })).rejects.toThrow("which no -O made");
  });

  test("workers fill one successor, and one that comes late does not empty the table", async () => {
    const table = tableIn(folder());
    const worker = { overwrite: true, pass: { id: "night", isRetrying: false } };
    await run(table, [[{ n: 0 }]]);
    const first = await open(table.target, worker);
    await first.write(itemOf({ n: 1, a: 1 }));
    await first.checkpoint();
    await run(table, [[{ n: 2, b: 1 }]], { ...worker, isGood: false });
    await first.write(itemOf({ n: 3, b: "text" }));
    await first.close();
    await first.accept();
    await run(table, [], worker);
    expect([await numbersIn(table), await numbersIn(table, "_new")]).toEqual([
      [1, 2, 3],
      undefined,
    ]);
  });

  test("a retry adds to its own pass, and never accepts another's", async () => {
    const table = tableIn(folder());
    const of = (id, isRetrying) => ({ overwrite: true, pass: { id, isRetrying } });
    await run(table, [[{ n: 1 }]], { ...of("a", false), isGood: false });
    await run(table, [[{ n: 2 }]], of("a", true));
    await run(table, [[{ n: 9 }]], { ...of("b", false), isGood: false });
    await run(table, [[{ n: 3 }]], of("a", true));
    expect([await numbersIn(table), await numbersIn(table, "_new")]).toEqual([[1, 2, 3], [9]]);
  });

  test("one run at a time replaces a table", async () => {
    const targets = [{ file: tableIn(folder()).target, overwrite: true }];
    const lock = () =>
      lockTargets(targets, { isSaved: false, isShared: false, onLock: onTestFinished });
    await lock();
    await expect(lock()).rejects.toThrow("Another run is writing to");
  });

  test("a job is not resumed without its table, or with another", async () => {
    const [table, job] = [tableIn(folder()), { folder: folder(), checkpoint: undefined }];
    const output = await open(table.target, { job });
    await output.write(itemOf({ n: 1 }));
    const resumed = { csv, job: { ...job, checkpoint: await output.checkpoint() } };
    await output.close();
    await expect(openOutput([], resumed)).rejects.toThrow("and now has no database");
    await table.query("DROP TABLE $TABLE");
    await expect(open(table.target, resumed)).rejects.toThrow(
      "lacks items that this pass has written",
    );
  });
});

describe("SQLite alone", () => {
  test("each value keeps its type", async () => {
    const table = sqliteTable(folder());
    const values = [7, 7.5, "007", true, null, new Date(0), { a: [1n] }, "a\0b"];
    await run(table, [values.map((v) => ({ v }))]);
    const rows = await table.query("SELECT typeof(v) || ' ' || hex(v) AS v FROM $TABLE");
    const read = rows.map(({ v }) => v.replace(/\w+$/, (hex) => Buffer.from(hex, "hex")));
    expect(read).toEqual([
      "integer 7",
      "real 7.5",
      "text 007",
      "integer 1",
      "null ",
      "text 1970-01-01T00:00:00.000Z",
      'text {"a":["1"]}',
      "text a\0b",
    ]);
  });

  test("two tables share a file, which is all that is left", async () => {
    const root = folder();
    const targets = ["a", "b"].map((name) => ({
      file: join(root, `shop.sqlite#${name}`),
      overwrite: false,
    }));
    const output = await openOutput(targets, { csv });
    expect(readdirSync(root)).toEqual([]);
    await output.write(itemOf({ n: 1 }));
    await output.close();
    expect(readdirSync(root)).toEqual(["shop.sqlite"]);
    expect(await sqliteTable(root).query("SELECT n FROM a UNION ALL SELECT n FROM b")).toHaveLength(
      2,
    );
  });

  test("a file that is no database is refused, and one that is deleted is missed", async () => {
    const { target } = sqliteTable(folder());
    writeFileSync(target, "name,price\n".repeat(100));
    await expect(open(target)).rejects.toThrow(SetupError);
    rmSync(target);
    const output = await open(target);
    rmSync(target);
    await output.write(itemOf({ n: 1 }));
    await expect(output.close()).rejects.toThrow("deleted or replaced");
  });
});

describe.skipIf(!initdb)("PostgreSQL alone", () => {
  test("a column has its values' type, and becomes jsonb if they differ", async () => {
    const table = postgres.table();
    const first = {
      n: 1,
      yes: true,
      at: new Date(0),
      tags: ["a"],
      text: "\0\\u0000",
      late: null,
      mixed: 5,
    };
    await run(table, [[first], [{ late: false, mixed: "5" }]]);
    const rows = await table.query("SELECT *, pg_typeof(n)::text AS type FROM $TABLE");
    expect(rows[0]).toEqual({ ...first, n: "1", type: "numeric", text: "\ufffd\\u0000" });
    expect(rows[1]).toMatchObject({ late: false, mixed: "5" });
  });

  test("a time has one spelling in a column that has become jsonb", async () => {
    const [table, at] = [postgres.table(), new Date(1230)];
    await run(table, [[{ at }], [{ at: "soon" }], [{ at }]]);
    const rows = await table.query("SELECT at FROM $TABLE");
    expect(rows.map((row) => row.at)).toEqual([at.toJSON(), "soon", at.toJSON()]);
  });

  test.each([false, true])("the user's bytea column gets the bytes (-O: %s)", async (overwrite) => {
    const [table, bytes] = [postgres.table(), Buffer.from([0, 255, 104])];
    await table.query("CREATE TABLE $TABLE (mine bytea)");
    await run(table, [[{ mine: bytes, ours: bytes }], [{ ours: "text" }]], { overwrite });
    expect(await table.query("SELECT * FROM $TABLE")).toEqual([
      { mine: bytes, ours: "AP9o" },
      { mine: null, ours: "text" },
    ]);
  });

  test.each([
    "GRANT SELECT (n) ON $TABLE TO PUBLIC",
    "ALTER TABLE $TABLE ALTER n SET NOT NULL",
    "COMMENT ON TABLE $TABLE IS 'mine'",
    "COMMENT ON COLUMN $TABLE.n IS 'mine'",
    "ALTER TABLE $TABLE SET (fillfactor = 70)",
  ])("-O keeps the table after %s", async (sql) => {
    const table = postgres.table();
    const idAfterRun = async (n) => {
      await run(table, [[{ n }]], { overwrite: true });
      return table.query("SELECT '$TABLE'::regclass::oid");
    };
    const id = await idAfterRun(1);
    await table.query(sql);
    expect([await idAfterRun(2), await numbersIn(table)]).toEqual([id, [2]]);
  });

  test("a table that is restored alone is missed, and a database that is moved whole is not", async () => {
    const [table, job] = [postgres.table(), { folder: folder(), checkpoint: undefined }];
    await table.query("CREATE SCHEMA $TABLE");
    const target = table.target.replace(/#(\w+)/, "#$1.items");
    const restore = (name) =>
      table.query(`CREATE TABLE $TABLE.copy (LIKE $TABLE.${name} INCLUDING ALL);
        INSERT INTO $TABLE.copy SELECT * FROM $TABLE.${name};
        DROP TABLE $TABLE.${name}; ALTER TABLE $TABLE.copy RENAME TO ${name}`);
    const output = await open(target, { job });
    await output.write(itemOf({ n: 1 }));
    const resumed = { job: { ...job, checkpoint: await output.checkpoint() } };
    await restore("items");
    await output.write(itemOf({ n: 2 }));
    await expect(output.close()).rejects.toThrow("restored from an older copy");
    await expect(open(target, resumed)).rejects.toThrow("restored from an older copy");
    await table.restart();
    await expect(open(target, resumed)).rejects.toThrow("restored from an older copy");
    await restore("_crawl");
    await run({ target }, [[{ n: 2 }]], resumed);
    expect(await numbersIn(table, ".items")).toEqual([1, 2]);
  });

  test("a connection that stays silent is replaced", async () => {
    const db = await databaseAt(addressOf(postgres.table().target));
    onTestFinished(() => db.disconnect());
    const connection = new Connection(db, "it", undefined, 200);
    const ids = [];
    await connection.transact(async () => {
      ids.push((await db.query("SELECT pg_backend_pid()"))[0][0]);
      // It lets go of its lock by itself, as a real one does after twenty idle seconds.
      if (ids.length === 1) await db.query("COMMIT; SELECT pg_sleep(600)");
    });
    expect(ids.at(-1)).not.toBe(ids[0]);
  });

  test("it waits for a server that is away, and stores each item once", async () => {
    const [table, server, log] = [
      postgres.table(),
      postgres.server(),
      { info: vi.fn(), warn: vi.fn() },
    ];
    const waiting = { log, isSaved: false, maxWaitMs: 0, endsAtMs: Infinity };
    const output = await open(table.target, { waiting });
    await output.write(itemOf({ n: 1 }));
    await Promise.race([output.checkpoint(), server.kill()]);
    void output.write(itemOf({ n: 2 }));
    await vi.waitFor(() => expect(log.warn).toHaveBeenCalled(), 10_000);
    const wait = output.write(itemOf({ n: 3 }));
    expect(wait).toBeInstanceOf(Promise);
    await server.restart();
    await output.close();
    expect(await numbersIn(table)).toEqual([1, 2, 3]);
    expect(String(log.warn.mock.calls)).not.toContain(server.password);
    const [, copy] = /kept in (.*?\.jsonl)/.exec(String(log.warn.mock.calls));
    expect(existsSync(copy)).toBe(false);
  });
});

test.each([
  ["shop.DB", "shop.DB#items"],
  ["a#b/shop.sqlite#my books", "a#b/shop.sqlite#my books"],
  ["postgres://me:p@ss@host:5/shop?password=x#sales.books", "postgres://host:5/shop#sales.books"],
  ["postgresql:///shop?host=/run/postgresql", "postgres:///shop#items"],
])("%s is shown as %s", (target, title) => {
  expect(isTable(target)).toBe(true);
  expect(titleOf(addressOf(target))).toBe(title);
});

test.each([
  "postgres://me:sec#ret@host/shop",
  "postgres://me:12/secret@host/shop",
  "postgres://me:12?secret@host/shop",
  "postgres://me:secret/shop",
  "postgres:/me:secret@host/shop",
  "postgres://host/shop#books?password=secret",
  "postgres://me:secret@host/shop#",
])("%s is refused without its password", (target) => {
  expect(() => addressOf(target)).toThrow(/^(?!.*(sec|ret\b))/);
});
