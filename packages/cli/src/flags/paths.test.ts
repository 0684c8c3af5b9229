import { expect, test } from "vitest";
import { checkPathsFor } from "./paths.js";

const NAMES = ["books", "games"];

test.each([
  [{ output: ["out/items.csv.gz"] }, "-o 'out/items-{name}.csv.gz'"],
  [{ overwrite: ["shop.sqlite"] }, "-O 'shop.sqlite#{name}'"],
  [{ output: ["postgres://me:hush@db/shop#items"] }, "-o 'postgres://…@db/shop#{name}'"],
  [
    { state: "state/", logFile: "{date}.log" },
    "--state 'state/{name}' --log-file '{date}-{name}.log'",
  ],
  [{ redis: "redis://db", job: "nightly" }, "--job 'nightly-{name}'"],
])("several spiders cannot share %j", (options, fix) => {
  expect(() => checkPathsFor(NAMES, options)).toThrow(fix);
  expect(() => checkPathsFor(NAMES, options)).not.toThrow("hush");
  expect(() => checkPathsFor(["books"], options)).not.toThrow();
});

test("several spiders can share standard output and a database", () => {
  const output = ["-", "shop.sqlite#{name}", "postgres://db/shop#{name}"];
  expect(() => checkPathsFor(NAMES, { output, state: "{name}" })).not.toThrow();
});

test.each(["Books_new", "books.new"])("-O may not fill the table of the spider %s", (other) => {
  const names = ["books", other];
  expect(() => checkPathsFor(names, { overwrite: ["a.db#{name}"] })).toThrow("books_new");
  expect(() => checkPathsFor(names, { overwrite: ["a.db#{name}_items"] })).not.toThrow();
});
