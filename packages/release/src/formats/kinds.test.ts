import fs from "node:fs";
import { tempFolder } from "crawl-testkit";
import { expect, onTestFinished, test } from "vitest";
import { openDiskJob } from "../../../engine/src/store/disk/disk-job.js";
import { NOTES } from "../../../engine/src/store/notes.js";
import { CLUB_FIXTURES } from "./club.helper.js";
import { FIXTURES } from "./shop.helper.js";

// A kind of note that is added after a format's release is in no fixture, and is not listed here.
// ../../promised/stored.ts lists the fields of each.
const IN_BOTH =
  "verdict stalled goodPages loginSource answered failed page file vital list gave open given notice behindNotice itemKey";
const IN_FOLDERS =
  "pass owner stats output state crawlLimits domainLimits tally cookies changesOutput item sighting source";
const ON_REDIS = "workerStats firstLogin crashes";

async function notesIn(fixture) {
  const folder = tempFolder(onTestFinished);
  fs.cpSync(`${fixture}/job`, folder, { recursive: true });
  const [job, notes] = [await openDiskJob(folder), []];
  for await (const note of job.readNotes("")) notes.push(note);
  await job.close();
  return notes;
}

function notesOnRedis(fixture) {
  const { keys } = JSON.parse(fs.readFileSync(fixture, "utf8"));
  return Object.entries<string[]>(keys)
    .filter(([key]) => key.includes(":notes:"))
    .flatMap(([, [_type, ...texts]]) =>
      texts.flatMap((name, at) => (at % 2 === 0 ? [[name, texts[at + 1]]] : [])),
    );
}

/** The kinds that this version reads from these notes, and the names of those that it passes over. */
async function read(notes) {
  const [kinds, unread] = [new Set(), new Set(notes.map(([name]) => name))];
  for (const [kind, note] of Object.entries(NOTES)) {
    const isOfKind = ([name]) =>
      note.name.endsWith("/") ? name.startsWith(note.name) : name === note.name;
    for (const one of notes.filter(isOfKind)) {
      for await (const _ of note.readAll({ readNotes: () => [one] })) {
        kinds.add(kind);
        unread.delete(one[0]);
      }
    }
  }
  return { kinds, unread: [...unread] };
}

test.each([
  ["in folders", "folder", notesIn, IN_FOLDERS],
  ["on Redis", "redis", notesOnRedis, ON_REDIS],
])("the jobs of format 2 %s hold every kind of note", async (_, place, notesOf, own) => {
  const notes = [...(await notesOf(FIXTURES[place])), ...(await notesOf(CLUB_FIXTURES[place]))];
  expect(await read(notes)).toEqual({ kinds: new Set(`${IN_BOTH} ${own}`.split(" ")), unread: [] });
});
