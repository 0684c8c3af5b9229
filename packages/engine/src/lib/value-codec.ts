import { DevalueError, parse, stringify } from "devalue";

const SAVABLE = "plain objects, arrays, strings, numbers, Date, Map, Set, BigInt, URL and bytes";

// Left to itself, devalue would save all of the shared pool that a small Buffer is a view of.
const REDUCERS = {
  Buffer: (value: unknown) => Buffer.isBuffer(value) && [value.toString("base64")],
};
const REVIVERS = { Buffer: ([base64]: [string]) => Buffer.from(base64, "base64") };

/** An instance of a subclass would come back as its built-in base, so it counts as any other. */
function tagOf(value: object): string {
  const tag = Object.prototype.toString.call(value).slice(8, -1);
  const className = Object.getPrototypeOf(value)?.constructor?.name;
  return tag.split(".").at(-1) === className ? tag : "Object";
}

/** Text from which `decodeValue` makes an exact copy. An error calls the value `subject`, and its paths begin with `root`. */
export function encodeValue(value: unknown, subject: string, root = subject): string {
  try {
    return escapeLoneSurrogates(stringify(value, REDUCERS, { operations: { tagOf } }));
  } catch (cause) {
    if (!(cause instanceof DevalueError)) throw cause;
    const problem = `${root}${cause.path} is ${describe(cause.value)}`;
    throw new TypeError(`${subject} cannot be saved: ${problem}. Use only ${SAVABLE}.`, { cause });
  }
}

export function decodeValue(text: string): any {
  return parse(text, REVIVERS);
}

/** Half of a pair, as left by cutting a string short, would not survive UTF-8. */
function escapeLoneSurrogates(json: string): string {
  return json.replace(/\p{Surrogate}/gu, (half) => `\\u${half.charCodeAt(0).toString(16)}`);
}

function describe(value: any): string {
  if (typeof value !== "object") return `a ${typeof value}`;
  const className = Object.getPrototypeOf(value)?.constructor?.name ?? "Object";
  if (className === "Object") return "an object with a symbol or __proto__ as a key";
  return `an instance of ${className || "a class"}`;
}
