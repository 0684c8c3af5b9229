// What the engine loads for the first page that it renders. Anything here may change in any release.
import type { OpenRenderer } from "@crawl/engine/plugin";
import { TabPool } from "./tab-pool.js";

export const openRenderer: OpenRenderer = (options) => new TabPool(options);
