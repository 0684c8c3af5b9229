// For the other @crawl packages alone. Anything here may change in any release.
export { cssValues, decode, indexHtml, MarkupTooLargeError, parseDocument } from "@crawl/html";
export { HEADER_NAME, HEADER_VALUE, isHttpUrl } from "./checks/http-syntax.js";
export { messageOf } from "./checks/message-of.js";
export { isPlainObject } from "./checks/plain-object.js";
export { withoutFragment } from "./links/resolve.js";
export type { HeaderRecord } from "./response/header-record.js";
export { redactUrl } from "./request/redact-url.js";
export type { Handler, RequestRecord } from "./request/request-record.js";
export { recordOf, requestOf } from "./request/request.js";
export { headerRecordOf } from "./response/response.js";
export { OwnCode } from "./settings/own-code.js";
export { resolveSettings } from "./settings/resolve-settings.js";
export { isSettingName } from "./settings/setting-checks.js";
export {
  type AutoThrottleSettings,
  type DomainSettings,
  type Quota,
  type Settings,
  settingsFor,
} from "./settings/settings.js";
export { restraintMeantBy } from "./settings/slips.js";
export type { ItemStep } from "./spider/extensions.js";
export { namedHandler, savedHandler } from "./spider/handlers.js";
export { checkNotFetchRequest, checkResult, isSequence, resultsOf } from "./spider/results.js";
export { registerEngine, type Runtime } from "./spider/runtime.js";
export { attachRuntime, checkFields, type HasFields, listenersOf } from "./spider/spider.js";
export { emptyStats } from "./spider/stats.js";
