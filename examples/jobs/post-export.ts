// Exports a forum's posts with their attachments. With `npm run demo` running:
//   npx --no crawl run examples/jobs/post-export.ts --state state/posts --recrawl -O posts.jsonl
// Run it again, and only the attachments that have changed are downloaded.
import { type Request, RequestError, type Response, Spider } from "@crawl/core";

export default class PostExport extends Spider {
  name = "post-export";
  startUrls = [`http://forum.localhost:${this.args.port ?? 8900}/`];

  parse(response: Response) {
    return response.followAll("a.post", { callback: this.parsePost });
  }

  async parsePost(response: Response) {
    const requests = response.followAll("a.attachment", { saveTo: "attachments/" });
    return {
      url: response.url,
      title: response.css("h1::text").get(),
      attachments: await Promise.all(requests.map((request) => this.attachment(request))),
    };
  }

  /** An attachment that fails is noted in its post, and does not cost the post. */
  async attachment(request: Request) {
    try {
      const { file } = await this.fetch(request);
      return { url: request.url, ...file };
    } catch (error) {
      if (!(error instanceof RequestError)) throw error;
      return { url: request.url, error: error.message };
    }
  }
}
