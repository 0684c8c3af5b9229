import { microdataIn, type Selector } from "@crawl/html";
import { text } from "../checks/check.js";

const SCHEMA_PREFIX = /^(?:(?:https?:)?\/\/(?:www\.)?schema\.org\/+|schema:)(?=.)/i;
const SCHEMA_CONTEXT = /^https?:\/\/(?:www\.)?schema\.org\/?$/i;

type Data = Record<string, any>;

/** A page's JSON-LD and then its microdata, in one shape; or all the objects of one type in them. */
export function structuredDataOf(page: Selector, jsonLd: Data[], type: string | undefined): any[] {
  const wanted = type === undefined ? undefined : shortName(text(type, "structuredData()'s type"));
  const outermost = [...jsonLd, ...microdataIn(page)];
  const found = [];
  // By a loop, since the nesting is as deep as the page likes. Each place gets its compact form.
  const places = placesIn(outermost);
  for (let place; (place = places.pop());) {
    const [holder, key] = place;
    if (!Array.isArray(holder[key])) holder[key] = compact(holder[key]);
    const value: Data = holder[key];
    if (wanted && [value["@type"]].flat().includes(wanted)) found.push(value);
    for (const inner of placesIn(value)) places.push(inner);
  }
  return wanted ? found : outermost;
}

/** Where the objects and lists directly inside this one are, the last one first. */
function placesIn(holder: Data): [holder: Data, key: string][] {
  return Object.keys(holder)
    .filter((key) => key !== "@context" && typeof holder[key] === "object" && holder[key] !== null)
    .map((key): [Data, string] => [holder, key])
    .reverse();
}

/** A copy with schema.org left unsaid, and with no list of one. */
function compact(object: Data): Data {
  const properties = new Map<string, unknown>();
  for (const [fullName, value] of Object.entries(object)) {
    if (fullName === "@context" && typeof value === "string" && SCHEMA_CONTEXT.test(value))
      continue;
    const name = shortName(fullName);
    let values = [value].flat();
    if (properties.has(name)) values = [properties.get(name), values].flat();
    if (name === "@type") values = [...new Set(values.map(shortName))];
    properties.set(name, values.length === 1 && !Array.isArray(values[0]) ? values[0] : values);
  }
  return Object.fromEntries(properties);
}

function shortName<Name>(name: Name): Name | string {
  return typeof name === "string" ? name.trim().replace(SCHEMA_PREFIX, "") : name;
}
