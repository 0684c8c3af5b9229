import { storeContract } from "../store.contract.js";
import { memoryStore } from "./memory-store.js";

storeContract({ open: (_folder, { settings }) => memoryStore(settings), isSaved: false });
