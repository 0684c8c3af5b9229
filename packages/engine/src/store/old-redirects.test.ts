import { join } from "node:path";
import { ClassicLevel } from "classic-level";
import { STORE } from "./disk/layout.js";
import { oldRedirectsContract } from "./old-redirects.contract.js";

oldRedirectsContract(() => ({
  options: {},
  async countRecords(folder) {
    const level = new ClassicLevel(join(folder, STORE));
    const keys = await level.keys().all();
    await level.close();
    return keys.length;
  },
}));
