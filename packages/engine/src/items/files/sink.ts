/** Takes batches of items, as lines of JSON, one batch at a time. */
export interface Sink {
  append(lines: readonly string[]): Promise<void>;
  /** Work that a later run can do is dropped at `timeUp`, by an error that its reason causes. */
  close(timeUp?: AbortSignal): Promise<void>;
  /** In a saved job, how far it has come. */
  checkpoint?(): string;
}

/** Files that have passed their checks, and are as yet untouched. */
export interface CheckedFiles {
  /** In a saved job, where they will carry on from. */
  readonly checkpoint?: string;
  /** The regular files that were given with `-O`. */
  readonly replaced: readonly string[];
  open(): Promise<Sink>;
  /** Whether this file is to be replaced, and no item has come to replace it. */
  isUntouched(file: string): Promise<boolean>;
  /** Replaces each such file with an empty one of its format. */
  emptyUntouched(): Promise<void>;
}

/** Several sinks as one. A failure in one does not keep the batch from the others. */
export function allSinks(sinks: readonly Sink[]): Sink {
  return {
    append: (lines) => settleAll(sinks.map((sink) => sink.append(lines))),
    close: () => settleAll(sinks.map((sink) => sink.close())),
  };
}

/** Opens a sink for each source, or leaves none open. */
export async function openEach<Source, Opened extends Sink>(
  sources: readonly Source[],
  open: (source: Source, index: number) => Promise<Opened>,
): Promise<Opened[]> {
  const sinks: Opened[] = [];
  try {
    for (const source of sources) sinks.push(await open(source, sinks.length));
    return sinks;
  } catch (error) {
    await Promise.allSettled(sinks.map((sink) => sink.close()));
    throw error;
  }
}

/** Waits for all the work, and only then throws the first failure. */
export async function settleAll(work: readonly Promise<void>[]): Promise<void> {
  for (const result of await Promise.allSettled(work)) {
    if (result.status === "rejected") throw result.reason;
  }
}
