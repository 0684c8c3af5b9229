// For the other @crawl packages alone. Anything here may change in any release.
export { MarkupTooDeepError } from "./markup/depth-limit.js";
export type { Handler, RequestRecord } from "./messages/request-record.js";
export { recordOf, requestOf } from "./messages/request.js";
export { type HeaderRecord, headerRecordOf } from "./messages/response.js";
export { isPlainObject } from "./settings/check.js";
export { parseDurationMs } from "./settings/duration.js";
export { resolveSettings } from "./settings/resolve-settings.js";
export { isSettingName } from "./settings/setting-checks.js";
export type { AutoThrottleSettings, DomainSettings, Quota, Settings } from "./settings/settings.js";
export type { ItemStep } from "./spider/extensions.js";
export type { ItemList } from "./spider/run.js";
export { registerEngine, type Runtime } from "./spider/runtime.js";
export { attachRuntime, listenersOf } from "./spider/spider.js";
export { checkNotFetchRequest, checkResult, resultsOf } from "./spider/results.js";
export { emptyStats } from "./spider/stats.js";
export { indexHtml } from "./markup/fast/index-html.js";
export { outline } from "./markup/outline.js";
export { parseHtml } from "./markup/parse-html.js";
