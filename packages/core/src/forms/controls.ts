import { formControls, type Selector } from "@crawl/html";

/** An input, button, select or textarea that can send something. */
export interface Control {
  element: Selector;
  attrib: Record<string, string>;
  name: string;
  /** An input's or button's type in lower case, or else the element's name. */
  type: string;
}

/** A disabled fieldset disables all that it holds, except what is in its first legend. */
const DISABLED = `@disabled or count(ancestor::fieldset[@disabled]) >
  count(ancestor::legend[parent::fieldset[@disabled]][not(preceding-sibling::legend)])`;

/** The enabled controls that belong to a form, in the page's order. */
export function controlsOf(form: Selector): Control[] {
  return formControls(form)
    .filter((element) => element.xpath(DISABLED).get() === "0")
    .map((element) => {
      const { attrib } = element;
      return { element, attrib, name: attrib.name ?? "", type: typeOf(element, attrib.type) };
    });
}

export function isSubmitButton({ type }: Control): boolean {
  return type === "submit" || type === "image";
}

function typeOf({ tagName }: Selector, written = ""): string {
  const type = written.toLowerCase();
  if (tagName === "button") return type === "button" || type === "reset" ? type : "submit";
  return tagName === "input" ? type || "text" : tagName!;
}
