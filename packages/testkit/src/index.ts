export * from "./crawl-process.js";
export * from "./measure.js";
export * from "./program.js";
export * from "./simulated-web.js";
export * from "./site.js";
export * from "./temp-folder.js";
export * from "./uneven-web.js";
export * from "./virtual-clock.js";
