/** Puts the file's name on a failure, since an error from a descriptor has none. */
export async function writingTo<Result>(file: string, work: Promise<Result>): Promise<Result> {
  try {
    return await work;
  } catch (cause: any) {
    const fix = ["ENOSPC", "EDQUOT"].includes(cause.code) ? " Free some space and run again." : "";
    throw new Error(`Cannot write to ${file}: ${cause.message}.${fix}`, { cause });
  }
}
