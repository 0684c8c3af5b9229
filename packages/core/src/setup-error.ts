/** The crawl could not begin: a setting, an option or a file is wrong. The message names the fix. */
export class SetupError extends Error {
  override readonly name = "SetupError";
}
