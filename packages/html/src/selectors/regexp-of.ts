const LEADING_FLAGS = /^\(\?([ims]+)\)/;
/** An escape and a class are matched too, so that what is inside them stays as it is. */
const NAMED_GROUP = /\\.|\[(?:\\.|[^\]\\])*\]|(\(\?P<)/gs;

/** A pattern that was given as text. Python's leading `(?i)` and `(?P<name>…)` are understood. */
export function regExpOf(pattern: string, flags = ""): RegExp {
  const [leading = "", ownFlags = ""] = LEADING_FLAGS.exec(pattern) ?? [];
  const source = pattern
    .slice(leading.length)
    .replace(NAMED_GROUP, (found, opening) => (opening ? "(?<" : found));
  return new RegExp(source, [...new Set(flags + ownFlags)].join(""));
}
