/** Another program has changed a file. The message names the file and the fix already. */
export class FileChanged extends Error {}

/** Puts the file's name on a failure, since an error from a descriptor has none. */
export async function writingTo<Result>(file: string, work: Promise<Result>): Promise<Result> {
  try {
    return await work;
  } catch (cause: any) {
    if (cause instanceof FileChanged) throw cause;
    const fix = ["ENOSPC", "EDQUOT"].includes(cause.code) ? " Free some space and run again." : "";
    throw new Error(`Cannot write to ${file}: ${cause.message}.${fix}`, { cause });
  }
}
