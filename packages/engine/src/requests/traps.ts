import { hash } from "node:crypto";
import type { Response } from "@crawl/core";
import { headerRecordOf, type RequestRecord } from "@crawl/core/internal";
import { withoutQuery } from "../lib/domain-key.js";
import type { VisitStep } from "./visit.js";

// Links that lead on for ever and to nothing new. The shape of a URL alone never makes it one.

/** Those of servlets, PHP, ASP, ColdFusion and common shops. A bare `sid` may well name a story. */
const SESSION_NAME =
  "jsessionid|phpsessid|aspsessionid\\w*|asp\\.net_sessionid|cfid|cftoken|oscsid|zenid";
const SESSION_IDS = new RegExp(
  [
    ";jsessionid=[^/?#;]*",
    `(?<=[?&])(?:(?:${SESSION_NAME})=[^&#]*|sid=[\\da-f]{32}(?=[&#]|$))`,
    // ASP.NET without cookies.
    "/\\(S\\([a-z\\d]{24}\\)\\)",
  ].join("|"),
  "gi",
);

/** For its key only. What is sent keeps the id, since the site may need it. */
export function withoutSessionId(url: string): string {
  return url.replace(SESSION_IDS, "");
}

/** As `shop/about/shop/` does, when links that were meant to be absolute are relative. */
export function repeatsSegment({ url, dontFilter }: RequestRecord): boolean {
  const segments = withoutQuery(url).split("/").slice(3).filter(Boolean);
  return !dontFilter && segments.length > 1 && new Set(segments).size < segments.length;
}

/** A digest of a page's title and of its links as they are written. Nothing if it has no links. */
export function outlineOf(response: Response): string | undefined {
  if (!/html|^undefined$/i.test(String(headerRecordOf(response)["content-type"]))) return undefined;
  try {
    const links = response.css("a::attr(href)").getAll();
    const outline = JSON.stringify([response.css("title::text").get(), links]);
    return links.length > 0 ? hash("sha256", outline, "base64url").slice(0, 16) : undefined;
  } catch {
    return undefined; // It is too large to parse, which its callback will hear of.
  }
}

/** Skips a page that is only the page that led to it, under a longer path. */
export const mirrorPages: VisitStep = (visit, next) => {
  const { refererOutline } = visit.lease.request;
  if (refererOutline === undefined) return next(visit);
  return next(visit).then((outcome) =>
    outcome.type === "page" && outlineOf(outcome.download.response) === refererOutline
      ? { type: "skipped", reason: "trap" }
      : outcome,
  );
};
