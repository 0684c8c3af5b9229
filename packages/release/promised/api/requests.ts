import type { Request, RequestError, Response, select, Selector, SelectorList } from "@crawl/core";
import type { Argument, Includes } from "./probes.js";

type Field = NonNullable<Argument<Response["submit"], 1>["fields"]>[string];

export type Requests = [
  Pick<
    Request,
    | "url"
    | "method"
    | "headers"
    | "body"
    | "callback"
    | "errback"
    | "meta"
    | "label"
    | "priority"
    | "dontFilter"
    | "depth"
    | "redirects"
    | "replace"
  >,
  Pick<
    NonNullable<ConstructorParameters<typeof Request>[1]>,
    | "method"
    | "headers"
    | "accept"
    | "query"
    | "body"
    | "json"
    | "form"
    | "callback"
    | "errback"
    | "meta"
    | "priority"
    | "dontFilter"
    | "retry"
    | "timeout"
    | "maxResponseSize"
    | "acceptTypes"
    | "handleStatuses"
    | "encoding"
    | "proxy"
    | "cookieJar"
    | "lastmod"
    | "render"
    | "saveTo"
  >,
  Pick<RequestError, "kind" | "request" | "response">,
  Includes<
    RequestError["kind"],
    | "dns"
    | "refused"
    | "connection"
    | "tls"
    | "proxy"
    | "timeout"
    | "protocol"
    | "tooLarge"
    | "privateAddress"
    | "status"
    | "blocked"
    | "redirectLoop"
    | "badRedirect"
    | "skipped"
    | "spider"
  >,
];

export type Responses = [
  Pick<
    Response,
    | "url"
    | "status"
    | "body"
    | "request"
    | "headers"
    | "meta"
    | "encoding"
    | "text"
    | "$"
    | "json"
    | "jsonLd"
    | "main"
    | "structuredData"
    | "scriptData"
    | "css"
    | "xpath"
    | "urljoin"
    | "links"
    | "follow"
    | "followAll"
    | "submit"
    | "fetched"
    | "screenshot"
    | "file"
  >,
  Pick<NonNullable<Response["file"]>, "path" | "bytes" | "sha256">,
  Pick<
    NonNullable<ConstructorParameters<typeof Response>[1]>,
    "status" | "headers" | "body" | "request"
  >,
  Pick<
    Selector,
    "tagName" | "attrib" | "css" | "xpath" | "get" | "getAll" | "text" | "re" | "reFirst"
  >,
  Pick<SelectorList, "attrib" | "css" | "xpath" | "get" | "getAll" | "text" | "re" | "reFirst">,
  Pick<Selector | SelectorList, "markdown">,
  Pick<Argument<Selector["markdown" | "text"], 0>, "without">,
  Pick<Argument<typeof select, 1>, "type" | "url">,
  Pick<Argument<Response["xpath"], 1>, "variables" | "namespaces">,
  Pick<
    Argument<Response["links"], 0>,
    | "allow"
    | "deny"
    | "allowDomains"
    | "denyDomains"
    | "denyExtensions"
    | "restrictCss"
    | "restrictXpath"
    | "restrictText"
    | "skipNofollow"
    | "tags"
    | "attrs"
  >,
  Pick<ReturnType<Response["links"]>[number], "url" | "text" | "nofollow">,
  Pick<Argument<Response["submit"], 1>, "fields" | "click" | "action">,
  Pick<Extract<Field, { content: unknown }>, "filename" | "content" | "type">,
];
