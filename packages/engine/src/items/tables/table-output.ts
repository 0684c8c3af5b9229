import { randomBytes } from "node:crypto";
import { basename } from "node:path";
import { SetupError } from "@crawl/core";
import { settleAll } from "../../lib/settle-all.js";
import { Batches } from "../batches.js";
import type { Release } from "../files/file-lock.js";
import { realPathOf } from "../files/replace-file.js";
import { fullest } from "../joined-output.js";
import type { Output, OutputItem, TableOptions, Target } from "../output.js";
import { type Address, addressOf, titleOf } from "./address.js";
import { cellsOf } from "./cells.js";
import { explained } from "./connection.js";
import { databaseAt } from "./database.js";
import { TableWriter } from "./table-writer.js";
import { UnstoredItems } from "./unstored-items.js";

interface Checkpoint {
  writer: string;
  /** How many batches each table holds. */
  count: number;
  /** The tables of the pass, and those of them that it replaces. */
  labels: string[];
  replaced: string[];
}

export async function openTableOutput(
  targets: readonly Target[],
  { job, waiting, pass = { id: randomId(), isRetrying: false } }: TableOptions,
): Promise<Output> {
  const addresses = targets.map(({ file }) => addressOf(file));
  await checkDistinct(addresses);
  const labels = addresses.map(labelOf);
  const given = targets.map(({ overwrite, keepsLastGood = overwrite }) => keepsLastGood);
  const fresh = {
    writer: randomId(),
    count: 0,
    labels,
    replaced: labels.filter((_, at) => given[at]),
  };
  const isResumed = job?.checkpoint !== undefined;
  const start: Checkpoint = isResumed
    ? { ...fresh, labels: [], ...JSON.parse(job.checkpoint) }
    : fresh;
  if (!job?.isFinished) checkSameTables(start.labels, labels);

  const unstored =
    waiting?.isSaved === false ? new UnstoredItems(start.writer, waiting.log) : undefined;
  const watched = waiting && { ...waiting, onWait: () => unstored?.onWait() };
  const writers: TableWriter[] = [];
  for (const [at, address] of addresses.entries()) {
    // A pass that began by adding to a table must not replace it with the rest of its items.
    const replaces = given[at]! && start.replaced.includes(labels[at]!);
    const writing = { writer: start.writer, isSaved: Boolean(job), pass, replaces };
    const writer = new TableWriter(await databaseAt(address), address, writing, watched);
    const checked = writer.check(job?.isFinished ? 0 : start.count);
    await checked.finally(() => writer.disconnect()).catch(throwAsSetupError);
    writers.push(writer);
  }
  return new TableOutput(writers, start, given.includes(true), unstored);
}

/** Keeps other runs from replacing the table. */
export async function lockTable(target: string): Promise<Release> {
  const address = addressOf(target);
  return (await databaseAt(address)).lock().catch((error) => {
    throwAsSetupError(error instanceof SetupError ? error : explained(error, titleOf(address)));
  });
}

/** Gathers items into batches, and gives each batch to every table. */
class TableOutput implements Output {
  readonly #batches: Batches;
  #count: number;
  #begun: Promise<unknown> | undefined;
  #closed: Promise<boolean> | undefined;

  constructor(
    private readonly writers: readonly TableWriter[],
    private readonly start: Checkpoint,
    readonly replaces: boolean,
    private readonly unstored: UnstoredItems | undefined,
  ) {
    this.#count = start.count;
    this.#batches = new Batches(JSON.stringify(start), (items) => this.#store(items));
  }

  async begin(): Promise<void> {
    await (this.#begun ??= this.#inEveryTable((writer) => writer.begin(this.start.count)));
  }

  write(item: OutputItem): Promise<void> | undefined {
    this.unstored?.add(item);
    return this.#batches.write(item);
  }

  checkpoint(): Promise<string> {
    return this.#batches.checkpoint();
  }

  close(): Promise<boolean> {
    return (this.#closed ??= this.#close());
  }

  storedCount(): number {
    return this.#batches.storedCount;
  }

  async lastGoodItemsCount(): Promise<number | undefined> {
    const counts = this.#inEveryTable((writer) => writer.lastGoodItemsCount());
    return fullest(await counts.finally(() => this.#disconnect()));
  }

  async accept(): Promise<void> {
    await this.#inEveryTable((writer) => writer.accept()).finally(() => this.#disconnect());
  }

  async #store(items: readonly OutputItem[]): Promise<string> {
    await this.begin();
    const rows = items.map((item) => ({ cells: cellsOf(item), key: item.key }));
    const count = ++this.#count;
    await this.#inEveryTable((writer) => writer.write(rows, count));
    this.unstored?.drop(items.length);
    return JSON.stringify({ ...this.start, count });
  }

  async #close(): Promise<boolean> {
    try {
      await this.#batches.end();
      if (await this.#begun) await this.#inEveryTable((writer) => writer.end(this.#count));
      return true;
    } catch (error) {
      this.unstored?.onFailure();
      throw error;
    } finally {
      await this.#disconnect();
    }
  }

  #disconnect(): Promise<unknown> {
    return this.#inEveryTable((writer) => writer.disconnect());
  }

  #inEveryTable<Result>(work: (writer: TableWriter) => Promise<Result>): Promise<Result[]> {
    return settleAll(this.writers.map(work));
  }
}

/** With no folder or host, which may change during a pass. The table's notes show if it is the same one. */
function labelOf(address: Address): string {
  const { place } = address;
  const name = address.kind === "sqlite" ? basename(place) : place.replace(/\/\/[^/]*/, "//…");
  return titleOf({ ...address, place: name });
}

async function checkDistinct(addresses: readonly Address[]): Promise<void> {
  const seen = new Set<string>();
  for (const address of addresses) {
    const { kind, source, table } = address;
    const identity =
      kind === "sqlite" ? `${await realPathOf(source)}#${table.toLowerCase()}` : titleOf(address);
    if (seen.has(identity))
      throw new SetupError(`The output ${titleOf(address)} is given twice. Drop one.`);
    seen.add(identity);
  }
}

function checkSameTables(begun: readonly string[], given: readonly string[]): void {
  if (String(begun.toSorted()) === String(given.toSorted())) return;
  const describe = (labels: readonly string[]): string => labels.join(", ") || "no database";
  throw new SetupError(
    `This job was begun with ${describe(begun)}, and now has ${describe(given)}. ` +
      "Give it the same outputs until it is finished, or use a new --state folder.",
  );
}

function randomId(): string {
  return randomBytes(6).toString("hex");
}

function throwAsSetupError(error: Error): never {
  throw error instanceof SetupError ? error : new SetupError(error.message);
}
