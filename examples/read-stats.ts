// A spider as a library: run it, then read what really happened on each domain.
//   node examples/dist/read-stats.js
import MixedLimits from "./spiders/mixed-limits.js";

const { items, stats } = await new MixedLimits().start({ logLevel: "warn" });

console.log(
  `${items.length} items from ${stats.requestsCount} requests in ${stats.elapsedSeconds} s`,
);
console.log(`downloadDelay: ${stats.downloadDelay} s`);
console.table(stats.domains, ["requests", "minGap", "peakConcurrency", "limitedBy"]);
