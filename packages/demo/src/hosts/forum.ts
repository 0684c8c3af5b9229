import { createHash } from "node:crypto";
import { type Host, type Incoming, links, page, type Reply } from "../host.js";

const POSTS = [
  { title: "Welcome", attachments: ["/files/rules.pdf"] },
  { title: "Spring menu", attachments: ["/files/spring/menu.pdf", "/files/rules.pdf"] },
  { title: "Autumn menu", attachments: ["/files/autumn/menu.pdf", "/files/withdrawn.pdf"] },
  { title: "The tasting, on film", attachments: ["/download?id=7"] },
  { title: "Lost: one teapot", attachments: [] },
];

const FILES = new Map([
  ["/files/rules.pdf", { type: "application/pdf", bytes: 20_000 }],
  ["/files/spring/menu.pdf", { type: "application/pdf", bytes: 30_000 }],
  ["/files/autumn/menu.pdf", { type: "application/pdf", bytes: 40_000 }],
  ["/download", { type: "video/mp4", bytes: 3_000_000 }],
]);

/** The connection breaks after this much of any answer. */
const MOST_BYTES_SENT = 2_000_000;

/** Posts with attachments: one is shared, two have the same name, one is gone, and one breaks off. */
export const forum: Host = {
  latencyMs: 10,
  reply({ pathname }, request) {
    const pathOf = (index: number): string => `/post/${index + 1}`;
    if (pathname === "/")
      return page(
        "Forum",
        links(
          "post",
          POSTS.map(({ title }, index) => [pathOf(index), title]),
        ),
      );
    const post = POSTS.find((_, index) => pathOf(index) === pathname);
    if (!post) return attachment(pathname, request);
    return page(
      post.title,
      links(
        "attachment",
        post.attachments.map((href) => [href, "Download"]),
      ),
    );
  },
};

function attachment(path: string, { headers: asked }: Incoming): Reply | undefined {
  const file = FILES.get(path);
  if (!file) return undefined;
  const { type, bytes } = file;
  const etag = `"${bytes}"`;
  if (asked["if-none-match"] === etag) return { status: 304, type, body: "" };

  const start = asked["if-range"] === etag ? Number(/\d+/.exec(asked.range ?? "")?.[0] ?? 0) : 0;
  const headers: Record<string, string> = { etag, "content-length": String(bytes - start) };
  if (start > 0) headers["content-range"] = `bytes ${start}-${bytes - 1}/${bytes}`;
  if (bytes - start > MOST_BYTES_SENT) headers.connection = "close";
  const whole = createHash("shake128", { outputLength: bytes }).update(path).digest();
  const body = whole.subarray(start, start + MOST_BYTES_SENT);
  return { status: start > 0 ? 206 : 200, type, headers, body };
}
