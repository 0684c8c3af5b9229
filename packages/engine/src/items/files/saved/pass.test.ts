import fs from "node:fs";
import { join } from "node:path";
import { SetupError } from "@crawl/core";
import { tempFolder } from "crawl-testkit";
import { describe, expect, onTestFinished, test } from "vitest";
import { abandon } from "../../abandon.helper.js";
import { openOutput } from "../../open-output.js";
import { csv, itemOf, NAMES, numbersIn } from "../read-back.helper.js";

/** A job whose runs can be abandoned, as a killed process abandons them. */
function savedJob(names, root = tempFolder(onTestFinished)) {
  const job = {
    root,
    files: names.map((name) => join(root, name)),
    checkpoint: undefined,
    async open({ overwrite = false, files = job.files, fresh = false } = {}) {
      const outputs = await openOutput(
        files.map((file) => ({ file, overwrite })),
        {
          csv,
          job: { folder: join(root, "state"), checkpoint: fresh ? undefined : job.checkpoint },
        },
      );
      await outputs.begin();
      const add = async (...numbers) => {
        for (const n of numbers) await outputs.write(itemOf(JSON.stringify({ n })));
        return outputs.checkpoint();
      };
      const commit = async (...numbers) => (job.checkpoint = await add(...numbers));
      abandon(outputs);
      return { outputs, add, commit, close: () => outputs.close() };
    },
    async run(numbers, options) {
      const run = await job.open(options);
      await run.commit(...numbers);
      await run.close();
    },
    expect: (numbers) => expect(job.files.map(numbersIn)).toEqual(job.files.map(() => numbers)),
  };
  return job;
}

test("what was not committed is taken back, even if it was rendered", async () => {
  const job = savedJob(NAMES);
  const killed = await job.open({ overwrite: true });
  await killed.commit(1, 2);
  await killed.add(3);
  fs.truncateSync(job.files[0], fs.statSync(job.files[0]).size - 3);

  const closed = await job.open({ overwrite: true });
  await closed.commit(3);
  await closed.add(9);
  await closed.close();
  await job.run([4]);
  job.expect([1, 2, 3, 4]);
});

test("a later pass appends or replaces, and first renders what the last one could not", async () => {
  const job = savedJob(NAMES);
  await (await job.open()).commit(1);
  await job.run([2], { fresh: true });
  job.expect([1, 2]);
  await job.open({ fresh: true });
  await job.run([]);
  job.expect([1, 2]);
  await job.run([3], { fresh: true, overwrite: true });
  job.expect([3]);
  for (const file of job.files) fs.rmSync(file);
  await job.run([4], { fresh: true });
  job.expect([4]);
});

test("a last line that was there without its newline gets one", async () => {
  const job = savedJob(["a.jsonl"]);
  fs.writeFileSync(job.files[0], '{"n":1}');
  await (await job.open()).commit();
  await job.run([2]);
  job.expect([1, 2]);
});

test("a job can move together with its outputs", async () => {
  const job = savedJob(["a.jsonl", "a.csv"]);
  await job.run([1]);
  const moved = savedJob(["a.csv", "a.jsonl"]);
  fs.cpSync(job.root, moved.root, { recursive: true });
  moved.checkpoint = job.checkpoint;
  await moved.run([2]);
  moved.expect([1, 2]);
  job.expect([1]);
});

test("other outputs than before are refused", async () => {
  const job = savedJob(["a.jsonl", "a.csv"]);
  await job.run([1]);
  for (const files of [[], [job.files[0]], [...job.files, join(job.root, "b.csv")]]) {
    await expect(job.open({ files })).rejects.toThrow(`begun with the outputs ${job.files[0]}`);
  }
  job.expect([1]);
});

const contentOf = (file) => fs.existsSync(file) && fs.readFileSync(file, "utf8");
const CHANGES = {
  truncated: (file) => fs.truncateSync(file, 0),
  deleted: (file) => fs.rmSync(file),
  edited: (file) => fs.writeFileSync(file, contentOf(file).replace("1", "7")),
  "appended to": (file) => fs.appendFileSync(file, "\n"),
};

describe.each(["a.jsonl", "a.json"])("%s", (name) => {
  describe.each(Object.entries(CHANGES))("%s", (_, change) => {
    test.each(["between runs", "during a run"])("%s is left alone until put back", async (when) => {
      const job = savedJob([name]);
      const [file] = job.files;
      await job.run([1]);
      const running = when === "during a run" && (await job.open());
      const before = contentOf(file);
      change(file);
      const changed = contentOf(file);
      if (running) await expect(running.close()).rejects.toThrow(`${file} was`);
      await expect(job.open()).rejects.toThrow(SetupError);
      expect(contentOf(file)).toBe(changed);

      fs.writeFileSync(file, before);
      await job.run([2]);
      job.expect([1, 2]);
    });
  });

  test("can be given up in the way that the error says", async () => {
    const job = savedJob([name]);
    await job.run([1]);
    fs.rmSync(job.files[0]);
    const { message } = await job.open().catch((error) => error);
    fs.rmSync(/delete (\S+)\.$/.exec(message)[1]);
    await (await job.open()).add(9);
    await job.run([2]);
    job.expect(name === "a.jsonl" ? [2] : [1, 2]);
  });
});

test("a journal that is rotated away fails the very next checkpoint", async () => {
  const job = savedJob(["a.jsonl"]);
  const run = await job.open();
  await run.commit(1);
  fs.renameSync(job.files[0], `${job.files[0]}.old`);
  fs.copyFileSync(`${job.files[0]}.old`, job.files[0]);
  await expect(run.commit(2)).rejects.toThrow("was replaced");
});
