import { encodingNamed, formOf, outputEncoding, Selector, SelectorList } from "@crawl/html";
import { beginningOf } from "../checks/excerpt.js";
import { isPlainObject } from "../checks/plain-object.js";
import { type Control, controlsOf, isSubmitButton } from "./controls.js";
import { entriesOf, type FormFields } from "./entries.js";
import { formBody, urlEncoded } from "./form-body.js";
import type { Page } from "../links/page.js";
import { resolveHttp, withoutFragment } from "../links/resolve.js";
import { requestMaker } from "../links/follow.js";
import { headerValues } from "../request/build-record.js";
import type { RequestOptions } from "../request/request-options.js";
import type { Request } from "../request/request.js";

export type FormChoice = string | Selector | SelectorList;

/** How to fill in a form, and the options of the request that sends it. */
export interface SubmitOptions<Meta = any> extends Omit<
  RequestOptions<Meta>,
  "body" | "json" | "form"
> {
  /** Replaces the page's values, and adds those that the form lacks. */
  fields?: FormFields;
  /** CSS for the button to click, or `false` for none. Default: the form's first, as Enter does. */
  click?: string | false;
  /** Replaces the form's own `action`. */
  action?: string;
}

/** The request that a browser would send for a form. */
export function submitForm(page: Page, choice: FormChoice, options: SubmitOptions): Request {
  const { fields = {}, click, action, ...given } = options;
  checkNoBody(given);
  if (!isPlainObject(fields)) {
    throw new TypeError(
      'The fields of submit() must be an object such as { q: "tea" }. ' +
        "For a Map or URLSearchParams, use Object.fromEntries().",
    );
  }
  const form = findForm(page, choice);
  const controls = controlsOf(form);
  const clicked = clickedButton(page, controls, click);
  const setting = (name: string): string =>
    clicked?.attrib[`form${name}`] ?? form.attrib[name] ?? "";

  const encoding = encodingOf(form, page);
  const entries = entriesOf({ controls, clicked, fields, encoding });
  const url = actionUrl(page, action ?? setting("action"));
  const method = given.method ?? (setting("method").toLowerCase() === "post" ? "POST" : "GET");
  if (method.toUpperCase() === "GET") {
    return requestMaker(page, given)(`${url.split("?", 1)[0]}?${urlEncoded(entries, encoding)}`);
  }
  const { type, content } = formBody(entries, setting("enctype").toLowerCase(), encoding);
  // Checks against cross-site request forgery look for the Origin that a browser sends.
  const headers = { "content-type": type, origin: new URL(page.url).origin };
  Object.assign(headers, headerValues(given.headers ?? {}));
  return requestMaker(page, { ...given, method, headers, body: content })(url);
}

function checkNoBody(options: object): void {
  const name = ["form", "formdata", "body", "json"].find((each) => each in options);
  if (name) throw new TypeError(`submit() has no option "${name}". Give the values as fields.`);
}

function findForm(page: Page, choice: FormChoice): Selector {
  const found = typeof choice === "string" ? page.root().css(choice) : choice;
  if (!(found instanceof Selector || found instanceof SelectorList)) {
    throw new TypeError('submit() takes the form first, as in submit("form", { fields }).');
  }
  // A selector for one of its controls is often the only way to tell a form from the others.
  const form = formOf(found instanceof Selector ? [found] : found);
  if (form) return form;
  const wanted = typeof choice === "string" ? JSON.stringify(choice) : "the selector";
  const forms = listed(page.root().css("form"), ["id", "name", "action"]);
  const title = JSON.stringify(beginningOf(page.root().css("title").text(), 80));
  throw new Error(`No form matches ${wanted}. The page's title: ${title}. Its forms: ${forms}.`);
}

function clickedButton(
  page: Page,
  controls: Control[],
  click: string | false | undefined,
): Control | undefined {
  if (click === false) return undefined;
  const buttons = controls.filter(isSubmitButton);
  if (click === undefined) return buttons[0];
  // Buttons with the same markup send the same thing, so markup serves as identity.
  const wanted = page.root().css(click).getAll();
  const button = buttons.find(({ element }) => wanted.includes(element.get()));
  if (button) return button;
  const elements = buttons.map(({ element }) => element);
  throw new Error(
    `No submit button of the form matches the CSS ${JSON.stringify(click)}. ` +
      `Its buttons: ${listed(elements, ["id", "name", "value"])}.`,
  );
}

/** Elements as selectors that could be copied from an error into the code. */
function listed(elements: Selector[], names: string[]): string {
  const selectors = elements.slice(0, 10).map(({ tagName, attrib }) => {
    const present = names.filter((name) => attrib[name]);
    return tagName + present.map((name) => `[${name}=${JSON.stringify(attrib[name])}]`).join("");
  });
  return selectors.join(", ") || "none";
}

function encodingOf(form: Selector, page: Page): string {
  const labels = form.attrib["accept-charset"]?.split(/[\s,]+/);
  if (!labels) return page.outputEncoding();
  return outputEncoding(labels.map(encodingNamed).find(Boolean) ?? "utf-8");
}

function actionUrl(page: Page, action: string): string {
  const url = resolveHttp(action.trim() ? action : page.url, page);
  if (url) return withoutFragment(url);
  throw new Error(
    `The form's action, ${JSON.stringify(action)}, is not an http(s) address, so a script ` +
      "probably sends it. Give the address that the script uses as the action option.",
  );
}
