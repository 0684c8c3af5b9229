import { describe, expect, test } from "vitest";
import { jobTests } from "./job.contract.js";
import { drain, entry, pathOf } from "./job.helper.js";
import { type Kind, openRun } from "./open-run.helper.js";

/** What every store must do. */
export function storeContract(kind: Kind) {
  describe("its job", () => jobTests(kind));
  describe("a transaction", () => transactionTests(kind));
}

const A = "https://a.test";
const ITEM = '{"n":1}\n';

function transactionTests(kind: Kind) {
  /** A request whose callback has given one of everything, and has not been committed. */
  async function underWay() {
    const run = await openRun(kind, { hasOutput: true });
    await run.job.commit({ added: [entry("parent")] });
    const lease = await run.job.lease(A);
    const transaction = run.session.begin(lease);
    const counted: string[] = [];
    await transaction.open();
    transaction.addRequest(entry("child", { unique: false }));
    await transaction.addItem({ value: { n: 1 }, json: ITEM.trim() }, () => counted.push("item"));
    transaction.addNotes((notes) => notes.set("left", "behind"));
    transaction.whenKept(() => {
      counted.push("page");
      run.stats.totals.pagesCount++;
    });
    return { run, lease, transaction, counted };
  }

  /** All that the job holds after this run. A saved job is asked in its next run. */
  async function leftBy(run) {
    const last = kind.isSaved ? await run.reopen() : run;
    const [note, pages] = [await last.job.readNote("left"), await last.pagesCount()];
    const pending = (await drain(last.job)).map(({ request }) => request);
    await last.close();
    return { pending, note, pages, items: last.items() };
  }

  const [parent, child] = [entry("parent").request, entry("child").request];
  const NOTHING = { pending: [parent], note: undefined, pages: 0, items: "" };

  test("finishes its request, and keeps its items, requests, notes and counts", async () => {
    const { run, transaction, counted } = await underWay();
    await transaction.commit();
    transaction.close();
    expect(counted.sort()).toEqual(["item", "page"]);
    expect(run.job.pending).toBe(1);
    const note = kind.isSaved ? "behind" : undefined;
    expect(await leftBy(run)).toEqual({ pending: [child], note, pages: 1, items: ITEM });
  });

  test("can keep its items, and leave its request pending as it now is", async () => {
    const { run, lease, transaction, counted } = await underWay();
    lease.request = { ...parent, failedAttempts: 1 };
    await transaction.commitPending();
    transaction.close();
    expect(counted).toContain("item");
    // A saved job must have the new request even if the run ends before it is released.
    if (!kind.isSaved) run.job.release(lease);
    const left = await leftBy(run);
    expect(left).toMatchObject({ items: ITEM, note: undefined });
    expect(left.pending[0]).toEqual({ ...parent, failedAttempts: 1 });
    if (kind.isSaved) expect(left).toMatchObject({ pages: 0, pending: { length: 1 } });
  });

  test.runIf(kind.isSaved)(
    "keeps nothing without its commit, whatever else is written",
    async () => {
      const { run, transaction, counted } = await underWay();
      await run.commits.commit();
      transaction.close();
      expect(await leftBy(run)).toEqual(NOTHING);
      expect(counted).toEqual([]);
    },
  );

  test.runIf(kind.isSaved)("queues a unique request early, and only once", async () => {
    const { run, transaction } = await underWay();
    transaction.addRequest(entry("link"));
    transaction.close();
    const next = await run.reopen();
    expect(await next.job.commit({ added: [entry("link")] })).toEqual([false]);
    expect((await drain(next.job)).map(pathOf)).toEqual(["parent", "link"]);
  });

  test.runIf(kind.expireLeases)("commits nothing once its lease is lost", async () => {
    const { run, lease, transaction, counted } = await underWay();
    await kind.expireLeases(run.folder);
    await (await openRun(kind, { folder: run.folder })).close();
    await run.commits.commit();
    expect(await run.job.holds(lease)).toBe(false);
    await transaction.commit();
    transaction.close();
    expect(await leftBy(run)).toEqual(NOTHING);
    expect(counted).toEqual([]);
  });
}
