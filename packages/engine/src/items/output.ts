/** An item that has passed the pipelines. */
export interface OutputItem {
  readonly value: object;
  /** The same item, from `encodeItem`. */
  readonly json: string;
  /** With `itemKey`: the item's key, as JSON. */
  readonly key?: string;
}

/**
 * Where a crawl's items go. It is opened at a checkpoint, is given items, gives checkpoints, and is
 * closed. Once a write has failed, every later write, checkpoint and close rejects.
 */
export interface Output {
  /** It replaces an earlier result (`-O`), which is kept until `accept`. */
  readonly replaces: boolean;
  /** Makes ready for items. A result that is to be replaced stays as it is until the first one. */
  begin(): Promise<void>;
  /** A promise asks the caller to wait before it writes more. */
  write(item: OutputItem): Promise<void> | undefined;
  /**
   * Stores the items that were written before this call. A saved job that opens its output with the
   * text that this gives finds just those items in it.
   */
  checkpoint(): Promise<string>;
  /** Tells whether the output is whole. At `timeUp`, a saved job leaves the rest to its next run. */
  close(timeUp?: AbortSignal): Promise<boolean>;
  /** How many of the items that it was given are stored in all of its targets. */
  storedCount(): number;
  /** How many items the result that it replaces has, if there is one. Valid until `accept`. */
  lastGoodItemsCount(): Promise<number | undefined>;
  /** After `close`, if the pass is finished and was good: the result that it replaces is dropped. */
  accept(): Promise<void>;
}

/** One `-o` or `-O`. */
export interface Target {
  readonly file: string;
  readonly overwrite: boolean;
  /** It was given with `-O`, even if this run adds to what the pass has written. Default: `overwrite`. */
  readonly keepsLastGood?: boolean;
}

/** The saved job that an output belongs to. */
export interface SavedJob {
  /** The output may keep its own records in here. */
  readonly folder: string;
  /** The last checkpoint that was committed, or `undefined` to begin a pass. */
  readonly checkpoint: string | undefined;
  /** The pass is over, so nothing is written, and its results may be anywhere by now. */
  readonly isFinished?: boolean;
}

/** What a table needs to know of the run that writes to it. */
export interface TableOptions {
  readonly job?: SavedJob;
  /** Default: a pass of its own. */
  readonly pass?: OutputPass;
  readonly waiting?: Waiting;
}

export interface OutputPass {
  /** The same for every run and worker of the pass, and for no other. */
  readonly id: string;
  readonly isRetrying: boolean;
}

/** How an output waits for a database that is away. */
export interface Waiting {
  /** Aborts when the run is told to stop. */
  readonly signal?: AbortSignal;
  /** When `maxTime` ends the run, by `performance.now()`. */
  readonly endsAtMs: number;
  /** A later run gives the unwritten items again. Only then is a wait ended by `maxWaitMs`. */
  readonly isSaved: boolean;
  readonly maxWaitMs: number;
  readonly log: Record<"info" | "warn" | "error", (message: string) => void>;
  /** Is called again and again while a wait lasts. */
  readonly onWait?: () => void;
}
