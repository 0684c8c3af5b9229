import { expect, test } from "vitest";
import { describeApi, describeCommands } from "./public-api.mjs";

// What is in these files is promised to users for good: a line may be added, but never taken away.
// After an addition, update them with: npm run vitest -- public-api --update

test("the public API is as promised", () =>
  expect(describeApi()).toMatchFileSnapshot("../promised/api.txt"));

test("the commands and their flags are as promised", () =>
  expect(describeCommands()).toMatchFileSnapshot("../promised/commands.txt"));
