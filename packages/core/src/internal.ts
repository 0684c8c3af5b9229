// For the other @crawl packages alone. Anything here may change in any release.
export {
  cssValues,
  decode,
  formatOf,
  indexHtml,
  indexPage,
  MarkupTooLargeError,
  type PageIndex,
  parseDocument,
  peek,
} from "@crawl/html";
export { boolean, type Check, oneOrMany, text, unknownName, when } from "./checks/check.js";
export { beginningOf, shownUrl } from "./checks/excerpt.js";
export { HEADER_NAME, HEADER_VALUE, isHttpUrl } from "./checks/http-syntax.js";
export { messageOf } from "./checks/message-of.js";
export { isPlainObject } from "./checks/plain-object.js";
export { isRedacted, MASK, redactData, redactText, redactUrl } from "./checks/redact.js";
export { parseJson, stringifyJson } from "./json/exact-json.js";
export { namesToken, productTokenOf } from "./links/product-token.js";
export { routeOf, withoutFragment } from "./links/resolve.js";
export type { HeaderRecord } from "./response/header-record.js";
export type { Reader } from "./response/reader.js";
export { loginOf, withLogin, withLoginOf, withoutLogin } from "./request/login.js";
export {
  ACCEPT_JSON,
  callbackOf,
  type Handler,
  priorityOf,
  type RequestRecord,
} from "./request/request-record.js";
export { recordOf, requestOf } from "./request/request.js";
export { headerRecordOf, isHtml, noteAsked, noteReader, offerIndex } from "./response/response.js";
export type { AutoThrottleSettings, Quota } from "./settings/limit-checks.js";
export { OwnCode } from "./settings/own-code.js";
export { type Config, configOf, createWithConfig } from "./settings/config.js";
export { checkConfig, resolveSettings } from "./settings/resolve-settings.js";
export { checkPipelines, isSettingName } from "./settings/table.js";
export { type DomainSettings, type Settings, settingsFor } from "./settings/settings.js";
export { restraintMeantBy } from "./settings/misnamed-members.js";
export type { ItemStep } from "./spider/extensions.js";
export { callHandler, namedHandler, savedAct, savedHandler } from "./spider/handlers.js";
export { checkNotFetchRequest, checkResult, isSequence, resultsOf } from "./spider/results.js";
export { registerEngine, type Runtime } from "./spider/runtime.js";
export { attachRuntime, checkFields, type HasFields, listenersOf } from "./spider/spider.js";
export { emptyStats } from "./spider/stats.js";
