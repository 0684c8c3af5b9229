/** What a good run looks like. Shares are from 0 to 1. A run that misses one exits with code 3. */
export interface Expectations {
  /** The share of requests that may be lost. Default `0.05`. */
  maxLost?: number;
  /** The fewest items. Default `1` with `-O`, if the last good result had ten or more. */
  minItems?: number;
  /** The share by which the items may fall since the last good pass. Default `0.5` with `-O`. */
  maxShrink?: number;
  /** For each field, the least share of the items in which it has a value. */
  filled?: Readonly<Record<string, number>>;
}

/** An expectation that a run did not meet. */
export interface Miss {
  /** The key of `expect`. */
  name: keyof Expectations;
  /** For `filled`, the field. */
  field?: string;
  /** The limit in force. */
  expected: number;
  /** The run's own figure. */
  actual: number;
  /** One line that says what was missed, and how to accept it. */
  message: string;
}
