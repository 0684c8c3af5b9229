export interface Outcome {
  /** How many cases were compared, those that disagree included. */
  checked: number;
  /** A line for each case in which our answer differs from the data set's. */
  disagreements: string[];
  /** Anything else that a reader of the result should know, such as what was left out. */
  note?: string;
}

/** The default export of each file in `sets/`. It is given the folder that holds all the sets. */
export type DataSet = (dataFolder: string) => Outcome | Promise<Outcome>;
