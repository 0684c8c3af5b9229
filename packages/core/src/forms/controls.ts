import type { Selector } from "@crawl/html";

/** An input, button, select or textarea that can send something. */
export interface Control {
  element: Selector;
  attrib: Record<string, string>;
  name: string;
  /** An input's or button's type in lower case, or else the element's name. */
  type: string;
}

const CONTROL = "*[self::input or self::button or self::select or self::textarea]";
/** A disabled fieldset disables all that it holds, except what is in its first legend. */
const ENABLED = `[not(@disabled or ancestor::datalist)][count(ancestor::fieldset[@disabled]) =
  count(ancestor::legend[parent::fieldset[@disabled]][not(preceding-sibling::legend)])]`;

const INSIDE = `.//${CONTROL}[not(@form)]`;
const BY_ID = `//${CONTROL}[@form = $id][$id != ""]`;
/**
 * A form written between a table's rows ends up empty in the tree, yet a browser still gives it the
 * controls of that table, as far as the next form.
 */
const IN_ITS_TABLE = `self::*[not(*)][parent::table or parent::tbody or parent::tr]
  /ancestor::table[1]//${CONTROL}[not(@form or ancestor::form)][count(preceding::form) = $place]`;

/** The enabled controls that belong to a form, in the page's order. */
export function controlsOf(form: Selector): Control[] {
  const id = form.attrib.id ?? "";
  const place = form.xpath("preceding::form").length + 1;
  return form
    .xpath(`(${INSIDE} | ${BY_ID} | ${IN_ITS_TABLE})${ENABLED}`, { variables: { id, place } })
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
