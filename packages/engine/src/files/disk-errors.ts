/** One request's path cannot take a file, though others may. */
export class UnusablePath extends Error {}

const FAULTS_OF_PATH = ["ENAMETOOLONG", "EISDIR", "ENOTDIR", "EEXIST", "EINVAL", "ELOOP"];

/** Any other fault of the disk, such as a lack of space or of permission, would fail every file. */
export function isFaultOfPath(error: unknown): boolean {
  const { code = "" } = error as NodeJS.ErrnoException;
  return error instanceof UnusablePath || FAULTS_OF_PATH.includes(code);
}

export function cannotSave(saveTo: string, cause: unknown): Error {
  const { code = "", message } = cause as NodeJS.ErrnoException;
  const isFull = ["ENOSPC", "EDQUOT"].includes(code);
  const fix = isFull ? " The disk is full. Free some space and run again." : "";
  return new Error(`Cannot save a file to ${saveTo}: ${message}.${fix}`, { cause });
}
