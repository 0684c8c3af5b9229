const COMMENT = /\/\/.*|\/\*[^]*?\*\//;
const STRING = /"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|`(?:\\.|[^`\\])*`/;
/** A slash after an operator or an opening bracket is no division. */
const PATTERN = /\/(?<=[(,=:[!&|?]\s*\/)(?:\\.|\[(?:\\.|[^\]\\\n])*\]|[^/\\[\n])+\//;
const NOT_CODE = new RegExp([COMMENT, STRING, PATTERN].map(({ source }) => source).join("|"), "g");

/** A file's text with a space for each comment, string and pattern. */
export function bareCode(source: string): string {
  return source.replace(NOT_CODE, " ");
}
