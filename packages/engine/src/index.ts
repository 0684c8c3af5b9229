// Importing this package is all it takes: it gives `spider.start()` and `spider.stream()` their engine.
import { registerEngine } from "@crawl/core/internal";
import { start, stream } from "./crawl/library.js";

registerEngine({ start, stream });
