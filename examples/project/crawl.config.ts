// Three spiders under one command. With `npm run demo` running:
//   npx --no crawl list examples/project/spiders
//   npx --no crawl run examples/project/spiders -O 'out/{date}/{name}.jsonl' --state 'state/{name}' --recrawl
import type { ProjectSettings } from "@crawl/core";

export default {
  userAgent: "example-project/1.0 (+mailto:you@example.com)",
  concurrentRequestsPerDomain: 4,
  // Two of the spiders visit this site, and keep the delay between them.
  domains: { "books.localhost": { downloadDelay: 0.1 } },
  pipelines: [(item, spider) => ({ ...item, source: spider.name })],
} satisfies ProjectSettings;
