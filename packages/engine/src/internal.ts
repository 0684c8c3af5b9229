// For the other @crawl packages alone. Anything here may change in any release.
import "./index.js";

export { start } from "./crawl/library.js";
export { type Crawl, type Extras, openCrawl } from "./crawl/open-crawl.js";
export { createHttpTransport } from "./http/http-transport.js";
export { encodeItem } from "./outputs/encode-item.js";
export { parseRobots } from "./robots/rules/parse.js";
