import { expect, test } from "vitest";
import { Retractions } from "./retractions.js";

test("what is added before or after the retraction is undone, and once", async () => {
  const undone = [];
  const retractions = new Retractions();
  retractions.add(() => undone.push("early"));
  expect(undone).toEqual([]);
  await retractions.retract();
  retractions.add(() => undone.push("late"));
  await retractions.retract();
  expect(undone).toEqual(["early", "late"]);
});
