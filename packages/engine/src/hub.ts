// For the command that runs many spiders. It loads little of the engine. Anything here may change in any release.
export { Hub } from "./hub/hub.js";
export type { HubLink } from "./hub/link.js";
export { linkOver, serveOver } from "./hub/port.js";
