export { type CallbackResult, runCallback, type SavedPage } from "./testing/run-callback.js";
