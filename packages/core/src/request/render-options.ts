import { BadValueError, boolean, type Check, objectOf, text, when } from "../checks/check.js";

/** How a page is rendered in a browser. `true` stands for none of these. */
export interface RenderOptions {
  /** CSS that must match. Without it, the page is taken once it has settled. */
  waitFor?: string;
  /** CSS. If the page as served matches it, no browser is used. */
  unless?: string;
  /** Scroll until nothing more loads. A number caps the screens. */
  scroll?: boolean | number;
  /** A method of the spider, or its name. It is given Playwright's `Page`, to click and type in. */
  act?: string | ((page: any) => unknown);
  /** Take a PNG of the page, which arrives as `response.screenshot`. */
  screenshot?: boolean;
}

const options = objectOf(
  {
    waitFor: text,
    unless: text,
    scroll: when<boolean | number>(
      (value) => typeof value === "boolean" || (Number.isInteger(value) && value >= 0),
      "true, false or a number of screens",
    ),
    act: when<NonNullable<RenderOptions["act"]>>(
      (value) => typeof value === "string" || typeof value === "function",
      "a method of the spider or its name",
    ),
    screenshot: boolean,
  },
  'true, false or an object such as { waitFor: ".price" }',
);

export const renderOptions: Check<RenderOptions | boolean> = (value, path) => {
  if (typeof value === "boolean") return value;
  const checked = options(value, path);
  // A misspelt `this.showAl` is undefined, and the page would be taken without it.
  if ("act" in (value as object) && !checked.act)
    throw new BadValueError(
      `${path}.act is undefined. Check the spelling of the method's name, or leave act out.`,
    );
  return checked;
};
