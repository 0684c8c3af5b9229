/** One file that a run writes. Each call is awaited before the next is made. */
export interface OutputFile {
  readonly path: string;
  open(): Promise<void>;
  /** Takes items as lines of JSON. */
  append(lines: readonly string[]): Promise<void>;
  /** Work that a later run can do is dropped at `timeUp`, by throwing its reason. */
  close(timeUp?: AbortSignal): Promise<void>;
  /** Whether it is to be replaced, and no item has come to replace it. */
  isWaiting(): Promise<boolean>;
  /** Replaces a waiting file with an empty one of its format. */
  empty(): Promise<void>;
}

/** A run's files. They have passed their checks, and are as yet untouched. */
export interface FileSet {
  /** Those that the user named. */
  readonly named: readonly OutputFile[];
  /** Those that this run writes, in the order to open them. A job may add one of its own. */
  readonly written: readonly OutputFile[];
  checkpoint(): string;
}
