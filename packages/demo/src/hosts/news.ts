import { type Host, links, page } from "../host.js";

const STORIES = ["Bridge", "Library", "Market", "Ferry", "Museum"]
  .flatMap((place) =>
    ["reopens", "turns 100", "wins award", "is repainted"].map((event) => `${place} ${event}`),
  )
  .map((headline, index) => ({ headline, path: `/story/${index + 1}` }));

/** A slow site, where concurrency decides how long a crawl takes. It has no robots.txt. */
export const news: Host = {
  latencyMs: 200,
  reply({ pathname }) {
    if (pathname === "/") {
      return page(
        "News",
        links(
          "story",
          STORIES.map(({ path, headline }) => [path, headline]),
        ),
      );
    }
    const story = STORIES.find(({ path }) => path === pathname);
    return (
      story && page(story.headline, `<article>${story.headline}, and the town is glad.</article>`)
    );
  },
};
