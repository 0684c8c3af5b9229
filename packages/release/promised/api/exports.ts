import {
  CrawlSpider,
  Request,
  RequestError,
  Response,
  select,
  SetupError,
  SitemapSpider,
  Spider,
} from "@crawl/core";
import type { Duration, Middleware, Pipeline, Yields } from "@crawl/core";
import { runCallback } from "@crawl/core/testing";

export const values = [
  select,
  CrawlSpider,
  Request,
  RequestError,
  Response,
  SetupError,
  SitemapSpider,
  Spider,
  runCallback,
];

export type Annotations = [
  Duration,
  Middleware,
  Pipeline,
  Response<object>,
  Spider<object>,
  Yields<object>,
];
