// Every page of every site on a list, once a week. With `npm run demo` running:
//   npx --no crawl run examples/jobs/weekly-survey.ts --urls examples/jobs/sites.txt \
//     --state survey --recrawl -O survey.jsonl --failures dead.jsonl
// That one line does it all. If a run is killed, it resumes; if the last run finished, it begins a
// new week. dead.jsonl lists what failed. Crawl-delay and old encodings need no code.
import { type Response, Spider } from "@crawl/core";

export default class WeeklySurvey extends Spider {
  name = "weekly-survey";
  downloadDelay = "100ms";
  maxPagesPerDomain = 25; // An endless calendar gets its share, and no more.
  maxAttempts = 3; // A site that is down gets another chance next week.

  async *parse(response: Response) {
    yield { url: response.url, title: response.css("title::text").get() };

    const site = new URL(response.url).hostname;
    yield* response.followAll(response.links({ allowDomains: site }));
  }
}
