import { join } from "node:path";
import { ClassicLevel } from "classic-level";
import { STORE } from "./disk/layout.js";
import { oldNotesContract } from "./old-notes.contract.js";

oldNotesContract(() => ({
  options: {},
  async countRecords(folder) {
    const level = new ClassicLevel(join(folder, STORE));
    const keys = await level.keys().all();
    await level.close();
    return keys.length;
  },
}));
