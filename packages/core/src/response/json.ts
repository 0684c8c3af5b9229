import { beginningOf } from "../checks/excerpt.js";
import { parseJson } from "../json/exact-json.js";

/** Parses a body, or says what came instead, which is usually an error page or a login page. */
export function parseJsonBody(text: string, status: number, contentType = "no type"): any {
  try {
    return parseJson(text);
  } catch (cause) {
    const start = beginningOf(text.trimStart(), 80);
    const found = start ? `It begins ${JSON.stringify(start)}` : "It is empty";
    throw new SyntaxError(`The response (${status}, ${contentType}) is not JSON. ${found}.`, {
      cause,
    });
  }
}
