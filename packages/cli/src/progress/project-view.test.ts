import { expect, test } from "vitest";
import { projectView } from "./project-view.js";

const snapshot = {
  pages: 1200,
  items: 900,
  errors: 2,
  pending: 40,
  requestsPerSecond: 4,
  stalls: [],
  busiest: [{ heldBy: { name: "Retry-After", leftMs: 12_000 } }],
};
const now = {
  total: 30,
  elapsedMs: 5000,
  running: [
    { name: "books", snapshot, silentMs: 0 },
    { name: "games", snapshot, silentMs: 8000 },
    { name: `\x1b[2J${"news".repeat(30)}`, snapshot: undefined, silentMs: 0 },
  ],
  ended: [{ exitCode: 0, totals: { items: 7 } }, { exitCode: 1 }],
};
const view = (columns, rows, state = now) => projectView(state, columns, rows);

test("each running spider has a row that says what holds it", () => {
  const [title, , ...rows] = view(80, 24, { ...now, running: now.running.slice(0, 2) });
  expect(title).toBe("2 of 30 spiders done · 1 with errors · 5 s · items 1,807");
  expect(rows.map((row) => row.split(/ {2,}/))).toEqual([
    ["books", "1,200", "900", "2", "40", "4.0/s", "Retry-After, 12 s left"],
    ["games", "1,200", "900", "2", "40", "4.0/s", "its code, busy for 8 s"],
  ]);
});

test("it fits a terminal of any size, and passes on no control character", () => {
  for (let columns = 2; columns < 100; columns++) {
    for (let rows = 1; rows < 12; rows++) {
      const lines = view(columns, rows);
      const misfits = lines.filter((line) => line.length >= columns || /\p{Cc}/u.test(line));
      expect([misfits, lines.length < rows]).toEqual([[], true]);
    }
  }
});
