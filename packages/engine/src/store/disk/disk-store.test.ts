import { join } from "node:path";
import { storeContract } from "../store.contract.js";
import { openDiskStore } from "./disk-store.js";

storeContract({
  open: (folder, given) => openDiskStore(join(folder, "job"), given),
  isSaved: true,
});
