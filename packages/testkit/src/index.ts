export * from "./crawl-process.js";
export * from "./measure.js";
export * from "./program.js";
export * from "./site.js";
export * from "./temp-folder.js";
export * from "./virtual-clock.js";
