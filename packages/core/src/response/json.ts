import { beginningOf } from "../checks/excerpt.js";
import { messageOf } from "../checks/message-of.js";
import { parseJson } from "../json/exact-json.js";

/** Parses a body, or says what came instead, which is usually an error page or a login page. */
export function parseJsonBody(text: string, status: number, contentType = "no type"): any {
  try {
    return parseJson(text);
  } catch (error) {
    // V8 quotes a few characters, which could be part of a secret.
    const cause = new SyntaxError(messageOf(error).replace(/, (?:\.{3})?".*/s, ""));
    const start = beginningOf(text.trimStart(), 80);
    const found = start ? `It begins ${JSON.stringify(start)}` : "It is empty";
    throw new SyntaxError(`The response (${status}, ${contentType}) is not JSON. ${found}.`, {
      cause,
    });
  }
}
