import type { Selector } from "@crawl/html";
import type { Control } from "./controls.js";
import { inputValue } from "./input-value.js";

/** A file to send in a form. */
export interface Upload {
  /** The name that the server is told. */
  filename: string;
  /** Text is sent as UTF-8. */
  content: string | Uint8Array;
  /** Default `"application/octet-stream"`. */
  type?: string;
}

type FieldValue = string | number | boolean | bigint | Upload;
/** Values by name. An array repeats its name, `null` leaves it out, and `true` ticks a checkbox. */
export type FormFields = Record<string, FieldValue | readonly FieldValue[] | null | undefined>;

export type Entry = [name: string, value: string | Upload];

export interface Submission {
  controls: Control[];
  clicked: Control | undefined;
  fields: FormFields;
  encoding: string;
}

/** What a form sends. Each of the user's fields takes the place of the controls of its name. */
export function entriesOf(submission: Submission): Entry[] {
  const { controls, fields } = submission;
  const given = new Map(Object.entries(fields).filter(([, value]) => value !== undefined));
  const unplaced = new Set(given.keys());
  const entries = controls.flatMap((control): Entry[] => {
    const { name } = control;
    if (!given.has(name)) return pageEntries(control, submission);
    return unplaced.delete(name) ? givenEntries(name, given.get(name), controls) : [];
  });
  return entries.concat([...unplaced].flatMap((name) => givenEntries(name, given.get(name), [])));
}

function givenEntries(name: string, given: FormFields[string], controls: Control[]): Entry[] {
  const box = controls.find((control) => control.name === name && control.type === "checkbox");
  if (box && typeof given === "boolean") {
    // Web frameworks put a hidden input of the same name before a checkbox, for "not ticked".
    const twin = controls.find((control) => control.name === name && control.type === "hidden");
    if (given) return [[name, box.attrib.value ?? "on"]];
    return twin ? [[name, twin.attrib.value ?? ""]] : [];
  }
  return [given ?? []].flat().map((value: FieldValue): Entry => {
    if (typeof value !== "object") return [name, String(value)];
    if (typeof value?.filename === "string" && value.content !== undefined) return [name, value];
    throw new TypeError(
      `The field "${name}" must be text, a number, or a file as { filename, content }.`,
    );
  });
}

function pageEntries(control: Control, submission: Submission): Entry[] {
  const { name, type } = control;
  if (type === "image" && control === submission.clicked) {
    return ["x", "y"].map((axis) => [name ? `${name}.${axis}` : axis, "0"]);
  }
  return name ? valuesOf(control, submission).map((value) => [name, value]) : [];
}

function valuesOf(control: Control, { controls, clicked, encoding }: Submission): Entry[1][] {
  const { element, attrib, name, type } = control;
  const { value = "" } = attrib;
  switch (type) {
    case "submit":
      if (control !== clicked) return [];
      return [attrib.value ?? (element.tagName === "input" ? "Submit" : "")];
    case "image":
    case "button":
    case "reset":
      return [];
    case "checkbox":
      return "checked" in attrib ? [attrib.value ?? "on"] : [];
    case "radio":
      return "checked" in attrib && control === checkedRadio(controls, name)
        ? [attrib.value ?? "on"]
        : [];
    case "select":
      return chosenOptions(control).map(optionValue);
    case "textarea":
      return [rawText(element)];
    case "file":
      return [{ filename: "", content: "" }];
    case "hidden":
      return [name.toLowerCase() === "_charset_" ? encoding.toUpperCase() : value];
    default:
      return [inputValue(control)];
  }
}

/** Checking a radio button clears the others of its name, so the last one wins. */
function checkedRadio(controls: Control[], name: string): Control | undefined {
  return controls.findLast(
    (control) => control.type === "radio" && control.name === name && "checked" in control.attrib,
  );
}

function chosenOptions({ element, attrib }: Control): Selector[] {
  const selected = element.css("option[selected]");
  if ("multiple" in attrib) return selected.filter(isEnabled);
  if (selected.length > 0) return selected.slice(-1).filter(isEnabled);
  // A drop-down list shows its first option; a list box shows none as chosen.
  const first = Number(attrib.size) > 1 ? undefined : element.css("option").find(isEnabled);
  return first ? [first] : [];
}

function isEnabled(option: Selector): boolean {
  return option.xpath("@disabled | parent::optgroup/@disabled").length === 0;
}

function optionValue(option: Selector): string {
  const words = rawText(option).split(/[\t\n\f\r ]+/);
  return option.attrib.value ?? words.filter(Boolean).join(" ");
}

function rawText(element: Selector): string {
  return element.xpath(".//text()").getAll().join("");
}
