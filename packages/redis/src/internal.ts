// The engine and the command load this package when they need it. Its exports are for them alone.
export { openFarm } from "./farm/open-farm.js";
export { readFarmJob, readFarmStatus, removeFarmJob } from "./jobs.js";
export { shareLimits } from "./limits/share-limits.js";
